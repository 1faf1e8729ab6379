package life

// A Source says what is known of the server of an archive's newest life. It decides what the end of the log means.
// A server that is quiet looks like one that is behind, so only a later commit proves that none is missing.
type Source string

// With none of these, the end of the log is all that is asked for.
const (
	// Gone may have had commits that it never sent, and never will.
	Gone Source = "Gone"
	// Off may run, but does not archive.
	Off Source = "Off"
	// Running may still send commits.
	Running Source = "Running"
	// Steady runs, and has not complained for longer than a failure can go unnoticed.
	Steady Source = "Steady"
)

// Archives reports whether more can come.
func (s Source) Archives() bool { return s == Running || s == Steady }
