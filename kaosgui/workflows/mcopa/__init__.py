"""mCOPA: its cached stages, the calls in view, and the listings that `views` names."""
