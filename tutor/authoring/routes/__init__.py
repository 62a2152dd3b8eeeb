"""The instructors' pages for their own questions and data, a blueprint for each subject."""

from tutor.authoring.routes import datasets, editor, files, previews

BLUEPRINTS = [files.blueprint, editor.blueprint, previews.blueprint, datasets.blueprint]
