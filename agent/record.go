package agent

import (
	"context"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/random"
	"evocog.example/evocog/recording"
)

// A form says how a recording holds the nodes.
type form int

const (
	singleColumns form = iota // a column of 0 and 1 for each
	packedColumns             // several nodes or concepts may share a column, which is much quicker
	realColumns               // a column of real numbers for each that has them
)

// A recorder turns lives of the loaded brain into rows.
type recorder interface {
	start(lives int, form form)
	add(life random.Key) (scores []float64, err error)
	finish() *recording.Recording
}

// Record returns a row for each step of each trial, with the given nodes knocked out. A node is 1 where
// it is on, and otherwise 0. Where several agents share a trial, each has one of its own in the recording.
// The columns of nodes have their [Task.NodeNames].
//
// An agent with anything random in it goes through the trials once for each of
// the protocol's repeats, or as often as [Task.RecordedLives] allows.
func (p *Player) Record(b brain.Brain, key random.Key, held ...brain.Hold) (*recording.Recording, error) {
	return p.recordAll(b, key, singleColumns, held)
}

// RecordValues is like Record, but keeps the real numbers of a brain that has them.
func (p *Player) RecordValues(b brain.Brain, key random.Key, held ...brain.Hold) (*recording.Recording, error) {
	return p.recordAll(b, key, realColumns, held)
}

// RecordedLives returns the lives of b that one recording holds, which its limit on memory may cut short.
func (t *Task) RecordedLives(b brain.Brain) int {
	const maxCells = 1 << 26
	cells := t.lanes() * t.Spec.Steps() * (b.Shape().Nodes() + len(t.Spec.Concepts))
	return min(t.Lives(b), max(2, maxCells/cells))
}

func (p *Player) recordAll(b brain.Brain, key random.Key, f form, held []brain.Hold) (*recording.Recording, error) {
	p.load(b, false, held)
	rows, err := p.record(context.Background(), key, p.task.RecordedLives(b), f, new(meanScores))
	if err != nil {
		return nil, err
	}
	return p.withNames(rows), nil
}

// record plays further lives of the loaded brain, after those that are in the mean, and adds them to it.
func (p *Player) record(
	ctx context.Context, key random.Key, lives int, f form, mean *meanScores,
) (*recording.Recording, error) {
	if p.task.interleaves(lives) {
		recorder := p.startRecording(lives, f)
		if p.interleaveLives(ctx, key, lives, mean, p.direct.recorder.observer) {
			return recorder.finish(), nil
		}
	}
	recorder := p.startRecording(lives, f)
	for range lives {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		scores, err := recorder.add(key.At(mean.lives))
		if err != nil {
			return nil, err
		}
		mean.add(scores)
	}
	return recorder.finish(), nil
}

func (p *Player) startRecording(lives int, f form) recorder {
	_, valued := p.runner.(brain.ValueRunner)
	if f == realColumns && !valued {
		f = singleColumns
	}
	var r recorder = p.direct.recorder
	if p.tabulated != nil && f != realColumns {
		r = p.tabulated.recorder
	}
	r.start(lives, f)
	return r
}
