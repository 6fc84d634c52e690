picture_sources += files('feedback-page.c', 'mark-table.c')
