"""The lab's routes: `asking`, `saving` and `rulebooks`. `working` hands their work to a process."""
