# Short names for tools/tasks.py. For `figures` and `bench`, ONLY=word picks a part.
PYTHON ?= python3
TASKS := install demo test test-oldest lint reference figures bench

.PHONY: $(TASKS)
$(TASKS):
	$(PYTHON) tools/tasks.py $@ $(ONLY)
