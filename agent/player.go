package agent

import (
	"context"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// A Player plays brains on a task. Their sensors and motors must be the world's.
//
// It reuses its memory: what a method returns is valid until the next call,
// unless it says otherwise. It is not safe for concurrent use.
type Player struct {
	subject
	tabulated *tabulated // nil unless the world is tabulated
	direct    *direct
	others    spares[Player] // for lives that are interleaved

	measures []measure.Measure
	plugin   measure.Plugin
}

// A subject is a task with the brain that is loaded to play it. Both back ends share it.
type subject struct {
	task       *Task
	brain      brain.Brain
	shape      brain.Shape
	runner     brain.Runner
	held       []brain.Hold
	motorsOnly bool

	noise sensorNoise
	draw  *random.Key // of the trials in every life; nil gives each life its own
}

// The parts of a life that are random, each with a key of its own below the life's.
const (
	brainChance = iota
	sensorChance
	worldChance
)

// NewPlayer returns a player for t.
func NewPlayer(t *Task) *Player {
	p := &Player{subject: subject{task: t, noise: newSensorNoise(t)}}
	p.direct = newDirect(&p.subject)
	if t.tables != nil {
		p.tabulated = newTabulated(&p.subject)
	}
	return p
}

// Task returns the task that p plays.
func (p *Player) Task() *Task { return p.task }

// Play returns the score of each trial in one life, with the given nodes knocked out.
func (p *Player) Play(b brain.Brain, life random.Key, held ...brain.Hold) ([]float64, error) {
	p.load(b, true, held)
	return p.play(life)
}

// Scores returns a new slice with the score of each trial: its mean over the
// protocol's repeats, if anything is random.
func (p *Player) Scores(b brain.Brain, key random.Key, held ...brain.Hold) ([]float64, error) {
	a, err := p.AssessScores(context.Background(), b, key, held...)
	if err != nil {
		return nil, err
	}
	return a.Scores, nil
}

// Correct returns the sum of what Scores returns.
func (p *Player) Correct(b brain.Brain, key random.Key, held ...brain.Hold) (float64, error) {
	scores, err := p.Scores(b, key, held...)
	return Correct(scores), err
}

// Correct returns the sum of the trials' scores.
func Correct(scores []float64) float64 {
	var a, b, c, d float64 // several, so that additions overlap
	for ; len(scores) >= 4; scores = scores[4:] {
		a += scores[0]
		b += scores[1]
		c += scores[2]
		d += scores[3]
	}
	for _, score := range scores {
		a += score
	}
	return world.RoundScore(a + b + c + d)
}

// meanScores averages each trial's score over lives.
type meanScores struct {
	sums  []float64
	lives int
}

func (m *meanScores) add(scores []float64) {
	if m.lives == 0 {
		m.sums = make([]float64, len(scores))
	}
	for i, score := range scores {
		m.sums[i] += score
	}
	m.lives++
}

func (m *meanScores) result() []float64 {
	mean := make([]float64, len(m.sums))
	for i, sum := range m.sums {
		mean[i] = world.RoundScore(sum / float64(m.lives))
	}
	return mean
}

func (p *Player) load(b brain.Brain, motorsOnly bool, held []brain.Hold) {
	p.brain = b
	p.shape = b.Shape()
	p.held = held
	p.motorsOnly = motorsOnly
	p.runner = b.Runner(brain.Options{Trials: p.task.lanes(), MotorsOnly: motorsOnly, Held: held}, p.runner)
}

// play returns the scores of the loaded brain in one life.
func (p *Player) play(life random.Key) ([]float64, error) {
	if p.tabulated != nil {
		return p.tabulated.play(life), nil
	}
	return p.direct.play(life, Observer{})
}

func (p *Player) listed() []measure.Measure {
	if p.measures == nil {
		p.measures = p.task.Listed()
	}
	return p.measures
}
