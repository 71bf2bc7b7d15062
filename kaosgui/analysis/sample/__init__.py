"""One sample against its cohort."""
