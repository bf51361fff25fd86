package agent

import (
	"context"
	"errors"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/internal/exact"
	"evocog.example/evocog/measure"
	"evocog.example/evocog/random"
)

// An evaluator gives the organisms of a model their outcomes, one at a time.
type evaluator struct {
	model   *Model
	player  *Player
	learner Learner // nil without one
}

// errLater puts off an organism whose outcome is likely to be in the memo soon.
var errLater = errors.New("a brain with the same slot in the memo is playing")

func (m *Model) newEvaluator() *evaluator {
	e := &evaluator{model: m, player: NewPlayer(m.config.Task)}
	e.player.draw = &m.now.draw
	if m.config.NewLearner != nil {
		e.learner = m.config.NewLearner(e.player)
	}
	return e
}

func (e *evaluator) evaluate(o *Organism, life random.Key, keepScores bool) error {
	o.occasion.lesson = e.model.now.lesson
	if o.holds(e.model.now) { // only the lesson was new
		return e.settle(o, life, o.innate, keepScores)
	}
	e.player.load(o.Brain, e.model.bonus == nil, nil)
	signature, signed := e.signature()
	// A signature shows that what is left after pruning is not random, whatever the rest may be.
	o.randomBrain = !signed && o.Brain.Stochastic()
	o.occasion = e.model.now
	if !signed || !o.holds(e.model.now) {
		return e.live(o, life, keepScores)
	}
	slot, found := e.model.memo.find(signature, keepScores, e.model.config.Task.Trials())
	if found && slot.holds(e.model.now) {
		o.copyFrom(&slot.outcome)
		return nil
	}
	if slot.busy {
		return errLater
	}
	slot.busy = true
	err := e.live(o, life, keepScores)
	slot.busy = false
	if err == nil {
		slot.fill(&o.outcome)
	}
	return err
}

// signature returns what the loaded brain can be recognised by, if anything.
func (e *evaluator) signature() ([]uint32, bool) {
	signer, ok := e.player.runner.(brain.Signer)
	// Brains that play alike may differ in what they can learn, or in a measure of their structure.
	if !ok || e.learner != nil || e.model.bonus != nil && e.model.bonus.Needs.Brain {
		return nil, false
	}
	return signer.Signature()
}

// live plays the loaded brain, and fills in the outcome of o.
func (e *evaluator) live(o *Organism, life random.Key, keepScores bool) error {
	scores, logBonus, err := e.play(life)
	if err != nil {
		return err
	}
	o.logBonus = logBonus
	if e.learner != nil {
		o.innate = append(o.innate[:0], scores...)
	}
	return e.settle(o, life, scores, keepScores)
}

// settle fills in the outcome of o from the scores that it has at birth.
func (e *evaluator) settle(o *Organism, life random.Key, scores []float64, keepScores bool) (err error) {
	if e.learner != nil {
		scores, err = e.learner.Learn(o.Brain, life, scores)
	}
	if err != nil {
		return err
	}
	o.correct = Correct(scores)
	lead := o.correct + o.correct - float64(len(scores)) // correct less incorrect
	o.logFitness = float64(e.model.logBase*lead) + o.logBonus
	o.scores = o.scores[:0]
	if keepScores {
		o.scores = append(o.scores, scores...)
	}
	return nil
}

func (e *evaluator) play(life random.Key) (scores []float64, logBonus float64, err error) {
	p := e.player
	if e.model.bonus == nil {
		scores, err = p.play(life)
		return scores, 0, err
	}
	form := singleColumns
	if e.model.bonus.Needs.JointOnly && !p.task.narrowsNodes() {
		form = packedColumns
	}
	recorder := p.startRecording(1, form)
	scores, err = recorder.add(life)
	if err != nil {
		return nil, 0, err
	}
	sample := p.task.Measured(p.brain, recorder.finish())
	value, err := p.plugin.Value(context.Background(), sample, *e.model.bonus)
	if sample.Recording.Rows() == 0 || e.model.bonus.Counted() && measure.IsUndefined(err) {
		return scores, 0, nil // this brain ended its trials before there was anything to measure
	}
	return scores, exact.Log(max(0, 1+value/e.model.config.BonusScale)), err
}
