package world

// An Interleaver is an Env that pays for each call however few trials are in play, as one in another
// process does. It can share that cost between the lives of several brains.
type Interleaver interface {
	Env

	// Interleaves reports whether Interleave is worth trying.
	Interleaves() bool

	// Interleave calls job for each number below n, with an instance of the trials that it need not close.
	// The jobs take turns. Another runs only while one waits in Reset or Step, so they need no locks.
	//
	// It reports whether every job succeeded. Those that did saw what an instance from Open would have shown.
	// The caller must do the others again with such an instance, which gives the error if there still is one.
	Interleave(trials []int, n int, job func(in Instance, i int) error) bool
}

// Interleaves reports whether w is an [Interleaver] that is worth trying.
func Interleaves(w Env) bool {
	interleaver, ok := w.(Interleaver)
	return ok && interleaver.Interleaves()
}
