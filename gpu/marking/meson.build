gpu_sources += files('exercise.c', 'mark.c', 'submission.c')
