"""Reads Chinese text: who the patient is, who speaks, and what is said about each thing mentioned."""

from dxgraph.language.chinese.context import Context, context_at
from dxgraph.language.chinese.patient import Patient, patient_in
from dxgraph.language.chinese.script import fold, is_chinese

__all__ = ["Context", "Patient", "context_at", "fold", "is_chinese", "patient_in"]
