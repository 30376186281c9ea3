"""`wsap server`: a language server that shows what a scan and a diff would find in unsaved texts."""
