"""Pages, PDFs and platform exports. Python prepares the content; the layouts in templates/ hold the markup."""
