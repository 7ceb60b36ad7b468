# One machine. Any flag on the command line overrides the same key here.
__use_yte__: true  # a value that starts with ? is Python
__definitions__:
  - from hopscope.core.memory import total_memory
  - from hopscope.pipeline.retries import reserve_anew_on_retry
  - reserve_anew_on_retry()

cores: all
resources:
  # Jobs run side by side only while their estimates fit in three quarters of the memory that this run may use.
  mem_mb: ?int(0.75 * total_memory() / 1e6)
  # Models with `device: cuda` take turns.
  gpu: 1

# A second attempt reserves twice the memory, so it shares the machine with fewer jobs.
retries: 1
# A failed job does not stop the other datasets and models.
keep-going: true
# Redo what a killed run left unfinished.
rerun-incomplete: true
