package agent

import (
	"crypto/sha256"
	"encoding/binary"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/evolve"
	"evocog.example/evocog/genome"
	"evocog.example/evocog/internal/exact"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/random"
)

// An Organism is a genome with the brain that it encodes.
type Organism struct {
	Genome genome.Genome
	Brain  brain.Brain

	outcome

	// With a learner, the innate exam is kept, so that a new lesson need not repeat it.
	innate   []float64
	logBonus float64
}

// An outcome is what selection sees of a life.
type outcome struct {
	correct, logFitness float64
	scores              []float64 // by trial, if selection wants them

	occasion    occasion // the zero value until the brain has lived
	randomBrain bool
}

// An occasion is what all the organisms of a generation meet.
type occasion struct {
	task   *Task
	draw   random.Key
	lesson int
}

// holds reports whether another life on an occasion would have this outcome again.
func (o *outcome) holds(now occasion) bool {
	then := o.occasion
	return then.task == now.task && then.lesson == now.lesson &&
		now.task.repeatable(o.randomBrain, then.draw == now.draw)
}

func (o *outcome) copyFrom(src *outcome) {
	o.correct = src.correct
	o.logFitness = src.logFitness
	o.scores = append(o.scores[:0], src.scores...)
	o.occasion = src.occasion
	o.randomBrain = src.randomBrain
}

// Correct returns the sum of the trials' scores in the life by which o was selected.
func (o *Organism) Correct() float64 { return o.correct }

// Config says how agents evolve.
type Config struct {
	Task   *Task
	Kind   brain.Kind
	Genome genome.Config

	// Fitness is Base^(correct - incorrect), times 1 + m/BonusScale if Bonus names a measure m.
	Base       float64
	Bonus      string
	BonusScale float64

	// Ancestor, unless nil, is the genome of every founder. The run then draws random
	// numbers of its own, and not those of the run that the ancestor may have come from.
	Ancestor []byte

	// In a world with chance, all the organisms of a generation meet the same trials.
	// These are drawn from Draws, afresh after RedrawEvery generations unless that is 0.
	Draws       random.Key
	RedrawEvery int

	// NewLearner, unless nil, is called for each player of a Model, which meets the present draw.
	NewLearner func(*Player) Learner
}

// A Learner changes the scores of a life by what the brain learns in it.
type Learner interface {
	// Lesson prepares what a generation is to learn, and returns its number. Scores are reused only within one lesson.
	Lesson(generation int) int

	// Learn returns the scores that selection sees, given those that b has from birth.
	// They may depend on the life only if the brain or the task is random.
	Learn(b brain.Brain, life random.Key, innate []float64) ([]float64, error)
}

// Organism returns the organism with the given sites.
func (c *Config) Organism(sites []byte) *Organism {
	o := &Organism{Genome: *genome.New(sites, c.Kind.Code())}
	o.Brain = c.Kind.Decode(&o.Genome, nil)
	return o
}

// A Model is agents as something to evolve. It implements [evolve.Model].
type Model struct {
	config    Config
	logBase   float64
	mutator   *genome.Mutator
	evaluator *evaluator
	others    spares[evaluator] // for lives that are interleaved
	memo      memo
	bonus     *measure.Measure // nil without one
	now       occasion
}

// NewModel returns a model for one thread.
func NewModel(c Config) *Model {
	m := &Model{
		config:  c,
		logBase: exact.Log(c.Base),
		mutator: genome.NewMutator(c.Genome, c.Kind.Code()),
	}
	m.evaluator = m.newEvaluator()
	for _, listed := range m.evaluator.player.listed() {
		if listed.Name == c.Bonus {
			m.bonus = &listed
		}
	}
	return m
}

// Traits implements [evolve.Model].
func (m *Model) Traits() evolve.Traits {
	traits := evolve.Traits{Parents: 1, Cases: m.config.Task.Trials(), Logarithmic: true, HasMerit: true}
	if m.config.Genome.CrossoverRate > 0 {
		traits.Parents = 2
	}
	if m.config.Task.interleaves(worthInterleaving) {
		traits.LeastBatch = worthInterleaving
	}
	if m.config.Ancestor != nil {
		sum := sha256.Sum256(m.config.Ancestor)
		traits.Branch = int(binary.LittleEndian.Uint64(sum[:]) | 1)
	}
	return traits
}

// Found implements [evolve.Model].
func (m *Model) Found(o *Organism, rng *random.Stream) {
	if m.config.Ancestor != nil {
		*o = *m.config.Organism(m.config.Ancestor)
		return
	}
	m.mutator.Found(&o.Genome, rng)
	m.decode(o)
}

func (m *Model) decode(o *Organism) {
	o.Brain = m.config.Kind.Decode(&o.Genome, o.Brain)
	o.occasion = occasion{}
}

// Copy implements [evolve.Model].
func (*Model) Copy(dst, src *Organism) {
	dst.Genome.CopyFrom(&src.Genome)
	dst.Brain = src.Brain.Clone(dst.Brain)
	dst.copyFrom(&src.outcome)
	dst.innate = append(dst.innate[:0], src.innate...)
	dst.logBonus = src.logBonus
}

// Vary implements [evolve.Model]. A child whose brain is its parent's keeps the parent's score.
func (m *Model) Vary(child *Organism, mates []*Organism, rng *random.Stream) {
	crossed := len(mates) > 0 && m.mutator.Cross(&child.Genome, &mates[0].Genome, rng)
	changes := m.mutator.Mutate(&child.Genome, rng)
	changes.Rearranged = changes.Rearranged || crossed
	if !changes.Rearranged && len(changes.Hits) == 0 {
		return
	}
	reviser, ok := child.Brain.(brain.Reviser)
	if !ok || changes.Rearranged {
		m.decode(child)
		return
	}
	if reviser.Revise(&child.Genome, changes.Hits) {
		child.occasion = occasion{}
	}
}

// Evaluate implements [evolve.Model].
func (m *Model) Evaluate(b evolve.Batch[Organism]) error {
	m.now = m.occasionAt(b.Generation)
	evaluated := m.interleave(b)
	for i, o := range b.Organisms {
		if !o.holds(m.now) && (evaluated == nil || !evaluated[i]) {
			if err := m.evaluator.evaluate(o, b.Life(i), b.Cases != nil); err != nil {
				return err
			}
		}
		b.Fitness[i] = o.logFitness
		if b.Merit != nil {
			b.Merit[i] = o.correct
		}
		if b.Cases != nil {
			copy(b.Cases[i], o.scores)
		}
	}
	return nil
}

func (m *Model) occasionAt(generation int) occasion {
	now := occasion{task: m.config.Task, draw: m.config.Draws.At(0)}
	if every := m.config.RedrawEvery; every > 0 {
		now.draw = m.config.Draws.At(generation / every)
	}
	if learner := m.evaluator.learner; learner != nil {
		now.lesson = learner.Lesson(generation)
	}
	return now
}
