package agent

import (
	"context"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/random"
	"evocog.example/evocog/recording"
)

// An Assessment is how well an agent does and what it represents.
type Assessment struct {
	Scores   []float64       // by trial
	Correct  float64         // their sum
	Lives    int             // over which the scores are means; 1 unless anything is random
	Measures *measure.Values // counted, or with Heldout set

	// Unsettled lists the measures of a random agent that were left out because
	// its lives were too few to pin them down.
	Unsettled []string
}

// Fitness returns the share of trials that were correct.
func (a *Assessment) Fitness() float64 { return a.Correct / float64(len(a.Scores)) }

// Assess scores and measures b, with the given nodes knocked out. The result is the caller's to keep.
func (p *Player) Assess(ctx context.Context, b brain.Brain, key random.Key, held ...brain.Hold) (*Assessment, error) {
	if p.task.Estimated() {
		a, err := p.AssessScores(ctx, b, key, held...)
		if err != nil {
			return nil, err
		}
		p.load(b, false, held)
		a.Measures, err = p.estimate(ctx, key)
		return a, err
	}
	p.load(b, false, held)
	a := &Assessment{Lives: p.task.Lives(b)}
	count := p.countAtOnce
	if p.task.RecordedLives(b) < a.Lives {
		count = p.countInParts
	} else if a.Lives > 1 && p.canCountDistinct() {
		count = p.countDistinct
	}
	var mean meanScores
	whole, half, err := count(ctx, key, a.Lives, &mean)
	if err != nil {
		return nil, err
	}
	a.Scores = mean.result()
	a.Correct = Correct(a.Scores)
	a.Measures = whole
	if a.Lives > 1 {
		a.Unsettled = whole.DropUnsettled(half)
	}
	return a, nil
}

// AssessScores is like Assess, but leaves every measure undefined.
func (p *Player) AssessScores(
	ctx context.Context, b brain.Brain, key random.Key, held ...brain.Hold,
) (*Assessment, error) {
	p.load(b, true, held)
	var mean meanScores
	lives := p.task.Lives(b)
	if p.task.interleaves(lives) {
		p.interleaveLives(ctx, key, lives, &mean, func(int) Observer { return Observer{} })
	}
	for life := mean.lives; life < lives; life++ {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		scores, err := p.play(key.At(life))
		if err != nil {
			return nil, err
		}
		mean.add(scores)
	}
	scores := mean.result()
	nothing := &measure.Values{Measures: p.listed()}
	return &Assessment{Scores: scores, Correct: Correct(scores), Lives: mean.lives, Measures: nothing}, nil
}

// count measures a recording of the loaded brain by counting.
func (p *Player) count(ctx context.Context, rows *recording.Recording) (*measure.Values, error) {
	sample := p.task.Measured(p.brain, rows)
	if sample.Recording.Rows() == 0 {
		return &measure.Values{Measures: p.listed()}, nil
	}
	return p.plugin.Values(ctx, sample, p.listed())
}

// countAtOnce measures all the lives and, if there are several, the first half of them.
func (p *Player) countAtOnce(
	ctx context.Context, key random.Key, lives int, mean *meanScores,
) (whole, half *measure.Values, err error) {
	rows, err := p.record(ctx, key, lives, singleColumns, mean)
	if err != nil {
		return nil, nil, err
	}
	whole, err = p.count(ctx, rows)
	if err != nil || lives == 1 {
		return whole, nil, err
	}
	rows = firstTrials(rows, lives/2*p.task.lanes())
	half, err = p.count(ctx, rows)
	return whole, half, err
}

// countInParts does the same for more lives than one recording holds. If their states
// are too many even to count, half is nil.
func (p *Player) countInParts(
	ctx context.Context, key random.Key, lives int, mean *meanScores,
) (whole, half *measure.Values, err error) {
	const partsToARecording = 8 // which keeps memory low, and a stop prompt
	perPart := max(1, p.task.RecordedLives(p.brain)/partsToARecording)
	tally := measure.NewTally(p.listed())
	counted := 0
	for _, end := range []int{lives / 2, lives} {
		for mean.lives < end {
			rows, err := p.record(ctx, key, min(perPart, end-mean.lives), singleColumns, mean)
			if err == nil && !tally.Full() {
				counted = mean.lives
				err = tally.Add(ctx, p.task.Measured(p.brain, rows))
			}
			if err != nil {
				return nil, nil, err
			}
		}
		half = whole
		whole, err = tally.Values()
		if err != nil {
			return nil, nil, err
		}
	}
	if counted < lives {
		half = nil
	}
	return whole, half, nil
}
