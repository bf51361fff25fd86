package agent

import (
	"context"
	"errors"
	"slices"

	"evocog.example/evocog/evolve"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// So many lives keep a [world.Interleaver] busy, even if each has only one trial left in play.
const worthInterleaving = 16

// interleaves reports whether some lives had better be played at once.
func (t *Task) interleaves(lives int) bool { return lives > 1 && world.Interleaves(t.World) }

func (t *Task) interleave(n int, job func(in world.Instance, i int) error) bool {
	return t.World.(world.Interleaver).Interleave(t.instances.trials, n, job)
}

// spares holds what a life needs for itself, between lives.
type spares[T any] []*T

func (s *spares[T]) get(fresh func() *T) *T {
	last := len(*s) - 1
	if last < 0 {
		return fresh()
	}
	spare := (*s)[last]
	*s = (*s)[:last]
	return spare
}

func (s *spares[T]) put(spare *T) { *s = append(*s, spare) }

// interleaveLives plays further lives of the loaded brain, after those that are in the mean, and adds them to it.
// The observers are numbered from 0. If it reports false, it has added none, and they must be played one at a time.
func (p *Player) interleaveLives(
	ctx context.Context, key random.Key, lives int, mean *meanScores, observer func(i int) Observer,
) bool {
	scores := make([][]float64, lives)
	played := p.task.interleave(lives, func(in world.Instance, i int) error {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		other := p.others.get(func() *Player { return NewPlayer(p.task) })
		defer p.others.put(other)
		other.draw = p.draw
		other.load(p.brain, p.motorsOnly, p.held)
		own, err := other.direct.playIn(in, key.At(mean.lives+i), observer(i))
		scores[i] = slices.Clone(own)
		return err
	})
	if !played {
		return false
	}
	for _, life := range scores {
		mean.add(life)
	}
	return true
}

// interleave evaluates what organisms it can at once, and returns which. That is nil if the world gains nothing by it.
func (m *Model) interleave(b evolve.Batch[Organism]) (evaluated []bool) {
	if !m.config.Task.interleaves(len(b.Organisms)) {
		return nil
	}
	evaluated = make([]bool, len(b.Organisms))
	m.config.Task.interleave(len(b.Organisms), func(in world.Instance, i int) error {
		o := b.Organisms[i]
		if o.holds(m.now) {
			return nil
		}
		e := m.others.get(m.newEvaluator)
		defer m.others.put(e)
		e.player.direct.lent = in
		if e.learner != nil {
			e.learner.Lesson(b.Generation)
		}
		err := e.evaluate(o, b.Life(i), b.Cases != nil)
		evaluated[i] = err == nil
		if err != nil {
			o.occasion = occasion{} // its outcome is only partly written
		}
		if errors.Is(err, errLater) {
			return nil
		}
		return err
	})
	return evaluated
}
