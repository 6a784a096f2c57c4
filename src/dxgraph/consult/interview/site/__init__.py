"""A site's own interviews as a source of hypotheses."""

from dxgraph.consult.interview.site.source import Site, fit, open_site

__all__ = ["Site", "fit", "open_site"]
