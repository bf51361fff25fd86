package evolve

import (
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"evocog.example/evocog/random"
)

// A worker is what one thread works with.
type worker[O any] struct {
	model Model[O]
	rng   random.Stream
	mates []*O
	_     [64]byte // keeps the streams of two workers out of one cache line
}

type phase int

const (
	breeding phase = iota
	scoring
	phases
)

// Waking threads costs tens of microseconds, so shorter work stays on one.
const worthSharing = 300 * time.Microsecond

// A pool spreads the phases of a generation over threads.
type pool[O any] struct {
	workers []*worker[O]
	took    [phases]time.Duration // summed over threads, last generation
}

// share does one phase for every slot of the population.
func (p *pool[O]) share(e *Engine[O], step phase) error {
	n := len(e.Members)
	if len(p.workers) == 1 {
		return e.work(step, p.workers[0], 0, n)
	}
	if p.took[step] < worthSharing {
		began := time.Now()
		err := e.work(step, p.workers[0], 0, n)
		p.took[step] = time.Since(began)
		return err
	}
	var claimed, took atomic.Int64
	chunk := max(1, n/(8*len(p.workers)))
	if least := e.traits.LeastBatch; step == scoring && chunk < least {
		chunks := len(p.workers) * max(1, n/(least*len(p.workers))) // as many for each thread
		chunk = (n + chunks - 1) / chunks
	}
	var group errgroup.Group
	for _, w := range p.workers {
		group.Go(func() error {
			began := time.Now()
			defer func() { took.Add(int64(time.Since(began))) }()
			for {
				to := int(claimed.Add(int64(chunk)))
				if to-chunk >= n {
					return nil
				}
				if err := e.work(step, w, to-chunk, min(to, n)); err != nil {
					return err
				}
			}
		})
	}
	err := group.Wait()
	p.took[step] = time.Duration(took.Load())
	return err
}

func (e *Engine[O]) work(step phase, w *worker[O], from, to int) error {
	switch {
	case step == scoring:
		return e.score(w, from, to)
	case e.traits.Parents > 1:
		e.mate(w, from, to)
	default:
		e.breed(w, from, to)
	}
	return nil
}
