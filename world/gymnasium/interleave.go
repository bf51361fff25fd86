package gymnasium

import (
	"slices"

	"evocog.example/evocog/world"
)

// Interleaves implements [world.Interleaver].
//
// If the copies of an environment shared any state, a score would depend on which lives were played beside it.
// No trial can rule that out, so it takes the author's word, or a family that is known and that no module has touched.
func (w *World) Interleaves() bool {
	d := &w.description
	families := []string{"classic_control", "toy_text", "box2d", "mujoco"}
	isKnown := w.config.module() == "" && slices.Contains(families, d.family())
	return (isKnown || d.Independent) && !d.batchFailed.Load()
}

// Interleave implements [world.Interleaver]. Sharing a child may be what made an environment fail,
// as it does for one that draws from a global generator. After any failure, its lives are played alone.
func (w *World) Interleave(trials []int, n int, job func(in world.Instance, i int) error) bool {
	if !w.Interleaves() {
		return false
	}
	if w.interleave(trials, n, job) != nil {
		w.description.batchFailed.Store(true)
		return false
	}
	return true
}
