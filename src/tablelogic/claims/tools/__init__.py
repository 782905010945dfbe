"""What every kind of claim says, checks, drafts and composes with."""
