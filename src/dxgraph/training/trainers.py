"""Sets up TRL's trainers, on rows that are tokens already and stay in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.llm.prefix import can_resume
from dxgraph.training.shortcut import IGNORED, completions_only
from dxgraph.training.tokenized import Row

SEED = 0
# LoRA needs higher rates than the 5e-6 with which SEKAD trains by DPO.
_SUPERVISED_RATE = 3e-4
_PREFERENCE_RATE = 2e-5
_BETA = 0.1
_LARGEST_BATCH = 64  # as in SEKAD
_LEAST_STEPS_AN_EPOCH = 12
_ROWS_AT_ONCE = 4


def batch_size(rows: int) -> int:
    """A power of two, and small enough for few rows to make enough steps."""
    return min(_LARGEST_BATCH, 1 << (max(1, rows // _LEAST_STEPS_AN_EPOCH).bit_length() - 1))


@dataclass(frozen=True)
class Trainers:
    model: Any
    tokenizer: Any
    folder: Path
    epochs: int
    gpu: bool

    def supervised(self, rows: Sequence[Row]) -> Any:
        trl = library("trl")
        examples = [
            {"input_ids": row.prompt + completion, "labels": [IGNORED] * len(row.prompt) + completion}
            for row in rows
            for completion in row.completions
        ]
        return self._trainer(trl.SFTTrainer, trl.SFTConfig, examples, learning_rate=_SUPERVISED_RATE)

    def preference(self, rows: Sequence[Row], reference: Sequence[Sequence[float]]) -> Any:
        """`reference` has the log-likelihoods of each row's completions, which DPO measures against."""
        trl = library("trl")
        columns = ("prompt_ids", "chosen_ids", "rejected_ids", "ref_chosen_logps", "ref_rejected_logps")
        examples = [
            dict(zip(columns, (row.prompt, *row.completions, *likelihoods), strict=True))
            for row, likelihoods in zip(rows, reference, strict=True)
        ]
        trainer = self._trainer(
            trl.DPOTrainer, trl.DPOConfig, examples, learning_rate=_PREFERENCE_RATE, beta=_BETA
        )
        # The option of this name would compute them again, into a file in the temporary folder.
        trainer.precompute_ref_logps = True
        return trainer

    def _trainer(self, kind: Any, config: Any, examples: list[dict[str, Any]], **options: float) -> Any:
        batch = batch_size(len(examples))
        arguments = config(
            output_dir=str(self.folder),
            num_train_epochs=self.epochs,
            per_device_train_batch_size=min(batch, _ROWS_AT_ONCE),
            gradient_accumulation_steps=max(1, batch // _ROWS_AT_ONCE),
            lr_scheduler_type="linear",
            warmup_steps=0.1 if len(examples) >= _LEAST_STEPS_AN_EPOCH else 0,  # a share of all steps
            max_length=None,
            use_cpu=not self.gpu,
            bf16=self.model.dtype == library("torch").bfloat16,
            gradient_checkpointing=self.gpu,
            seed=SEED,
            report_to="none",
            save_strategy="no",
            logging_strategy="no",
            disable_tqdm=True,
            **options,
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)  # TRL refuses a process that sees several
        # Checkpointing drops the cache that the shortcut needs.
        trainer = _adjusted(kind, shortcut=not self.gpu and can_resume(self.model.get_base_model()))(
            model=self.model,
            args=arguments,
            train_dataset=library("datasets").Dataset.from_list(examples),
            processing_class=self.tokenizer,
        )
        trainer.remove_callback(library("transformers").PrinterCallback)
        return trainer


def train(trainer: Any, progress: Callable[[int, int], None]) -> int:
    """Returns the number of steps."""

    class Reporter(library("transformers").TrainerCallback):  # type: ignore[misc]
        def on_step_end(self, _arguments: Any, state: Any, _control: Any, **_: Any) -> None:
            progress(state.global_step, state.max_steps)

    trainer.add_callback(Reporter())
    return int(trainer.train().global_step)


def _adjusted(kind: Any, shortcut: bool) -> Any:
    class Trainer(kind):  # type: ignore[misc]
        def _prepare_dataset(self, dataset: Any, *_: Any) -> Any:
            """TRL's own tokenizing would take a typed "<|im_end|>" for the end of a turn."""
            return dataset

        def compute_loss(self, model: Any, inputs: dict[str, Any], **options: Any) -> Any:
            loss_of = super().compute_loss
            if not shortcut:
                return loss_of(model, inputs, **options)
            with self.accelerator.autocast():
                rows = completions_only(model.get_base_model(), inputs)
                losses = [loss_of(model, row, **options) for row in rows]
            # A supervised loss is already divided by the tokens of the whole batch.
            return sum(losses) / (1 if "labels" in inputs else len(losses))

    return Trainer
