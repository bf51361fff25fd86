package gymnasium

import (
	"slices"
	"sync"
	"sync/atomic"

	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// batching says whether the lives of an environment share a child. That changes only the speed.
type batching struct {
	probed  sync.Once
	allowed atomic.Bool
}

// Interleaves implements [world.Interleaver]. The first call tries the environment out.
func (w *World) Interleaves() bool {
	b := w.description.batching
	b.probed.Do(func() { b.allowed.Store(w.probe()) })
	return b.allowed.Load()
}

// Interleave implements [world.Interleaver]. Sharing a child may be what made an environment fail,
// as it does for one that draws from a global generator. After any failure, its lives are played alone.
func (w *World) Interleave(trials []int, n int, job func(in world.Instance, i int) error) bool {
	if !w.Interleaves() {
		return false
	}
	if w.interleave(trials, n, job) != nil {
		w.description.batching.allowed.Store(false)
		return false
	}
	return true
}

// probe reports whether the environment gains from batches, and its copies share nothing.
// For that, some random episodes must go the same way in a batch as they do alone.
func (w *World) probe() bool {
	const (
		slowStep    = 100e-6 // seconds, to which a round trip adds little
		slowMaking  = 0.05   // seconds; more copies of such an environment might fill the memory
		mostLives   = 16
		enoughSteps = 2000
	)
	if w.description.StepSeconds > slowStep || w.description.MakeSeconds > slowMaking {
		return false
	}
	trials := []int{0}
	lone := &loneInstance{life: w.newLife(trials)}
	defer lone.release()
	var alone [][]float64
	for steps := 0; len(alone) < 2 || len(alone) < mostLives && steps < enoughSteps; steps += lone.steps {
		seen, err := w.playRandomly(lone, len(alone))
		if err != nil {
			return false
		}
		alone = append(alone, seen)
	}
	same := true
	err := w.interleave(trials, len(alone), func(in world.Instance, i int) error {
		seen, err := w.playRandomly(in, i)
		same = same && slices.Equal(seen, alone[i])
		return err
	})
	return err == nil && same
}

// An observer is an instance of either kind.
type observer interface{ observation(trial int) []float64 }

// playRandomly plays a life of one trial, and returns every observation and score in it.
func (w *World) playRandomly(in world.Instance, number int) ([]float64, error) {
	key := random.Seed(0).For("probe").At(number)
	rng := key.For("motors").Stream()
	f := w.spec.NewFrame(1)
	observed := in.(observer)
	var seen []float64
	err := in.Reset(key, f)
	for err == nil {
		seen = append(seen, observed.observation(0)...)
		seen = append(seen, f.Score[0])
		if f.Done[0] {
			break
		}
		w.spec.ActRandomly(f, &rng)
		err = in.Step(f)
	}
	return seen, err
}
