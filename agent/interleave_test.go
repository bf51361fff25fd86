package agent_test

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"testing"

	"evocog.example/evocog/agent"
	"evocog.example/evocog/brain"
	"evocog.example/evocog/brain/markov"
	"evocog.example/evocog/evolve"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
	"evocog.example/evocog/world/blockcatch"
	"evocog.example/evocog/world/threshold"
)

// shuffled is an interleaver whose jobs take turns at random, and which fails now and then.
type shuffled struct {
	world.Env
	rng           random.Stream
	failureChance float64 // at each turn
	lives         int     // that were interleaved
}

func (*shuffled) Interleaves() bool { return true }

func (s *shuffled) Interleave(trials []int, n int, job func(world.Instance, int) error) bool {
	var waiting []func() (error, bool)
	for i := range n {
		resume, stop := iter.Pull(func(yield func(error) bool) {
			in := &turnTaker{Instance: must(s.Open(trials)), world: s, yield: yield}
			defer in.Close()
			if err := job(in, i); err != nil {
				yield(err)
			}
		})
		defer stop()
		waiting = append(waiting, resume)
	}
	for len(waiting) > 0 {
		i := s.rng.IntN(min(4, len(waiting))) // so that some begin after others have ended
		err, unfinished := waiting[i]()
		if err != nil || s.rng.Float64() < s.failureChance {
			return false
		}
		if !unfinished {
			waiting = slices.Delete(waiting, i, i+1)
		}
	}
	return true
}

type turnTaker struct {
	world.Instance
	world *shuffled
	yield func(error) bool
}

func (in *turnTaker) wait(err error) error {
	if !in.yield(nil) {
		return errors.New("stopped")
	}
	return err
}

func (in *turnTaker) Reset(key random.Key, f *world.Frame) error {
	in.world.lives++
	return in.wait(in.Instance.Reset(key, f))
}

func (in *turnTaker) Step(f *world.Frame) error { return in.wait(in.Instance.Step(f)) }

// retaker is a learner that plays a second life, and whose lessons last two generations.
type retaker struct {
	player *agent.Player
	lesson int
}

func (r *retaker) Lesson(generation int) int {
	r.lesson = generation / 2
	return r.lesson
}

func (r *retaker) Learn(b brain.Brain, life random.Key, innate []float64) ([]float64, error) {
	scores := slices.Clone(innate)
	again, err := r.player.Scores(b, life, brain.Hold{Node: r.lesson % 4})
	for i, score := range again {
		scores[i] = (scores[i] + score) / 2
	}
	return scores, err
}

func TestInterleavingChangesNoResult(t *testing.T) {
	for seed := range 30 {
		rng := random.Seed(seed).Stream()
		protocol := agent.DefaultProtocol()
		protocol.Repeats = 5
		protocol.Noise = []float64{0, 0, 0.05}[rng.IntN(3)]
		protocol.Timing = []string{agent.Before, agent.After}[rng.IntN(2)]
		config := paper("markov")
		config.Genome.FounderGenes = 20
		config.RedrawEvery = 3
		var env world.Env = hidden{must(blockcatch.New(blockcatch.DefaultConfig()))}
		if seed >= 18 {
			env = newGuess(80, 2, 2)
		}
		kind := []string{"markov", markov.Probabilistic, "neural"}[seed%3]
		config.Kind = newKind(kind, agent.NewTask(env, protocol).Shape(10))
		switch use := rng.IntN(3); {
		case use == 0 && !env.Spec().Random:
			config.Bonus, config.BonusScale = "r", 1
		case use == 1:
			config.NewLearner = func(p *agent.Player) agent.Learner { return &retaker{player: p} }
		}
		history := func(w world.Env) (all []any) {
			config.Task = agent.NewTask(threshold.Wrap(w, nil), protocol).Part([]int{3, 20, 41, 77})
			engine := must(evolve.New(evolve.Config{Size: 12, Selector: new(evolve.Lexicase)}, random.Seed(seed),
				func() evolve.Model[agent.Organism] { return agent.NewModel(config) }))
			must(0, engine.Found())
			player := agent.NewPlayer(config.Task)
			for range 5 {
				must(0, engine.Step())
				b := engine.Members[engine.Best()].Brain
				all = append(all, fmt.Sprint(engine.Scores),
					must(player.Scores(b, 2, brain.Hold{Node: 1})), must(player.RecordValues(b, 3)))
			}
			return all
		}
		s := &shuffled{Env: env, rng: rng, failureChance: 0.005 * float64(seed%2)}
		if !reflect.DeepEqual(history(s), history(env)) || s.lives == 0 {
			t.Errorf("seed %d: the runs differ, or none of %d lives was interleaved", seed, s.lives)
		}
	}
}

func TestEqualBrainsStillPlayOnlyOnce(t *testing.T) {
	g := newGuess(20, 1, 1)
	s := &shuffled{Env: g, rng: random.Seed(1).Stream()}
	config := paper("markov")
	config.Task = agent.NewTask(s, agent.DefaultProtocol())
	var twins []*agent.Organism
	for range 10 {
		twins = append(twins, &agent.Organism{Brain: relay(config.Task)})
	}
	evaluate(agent.NewModel(config), twins...)
	if s.lives != 1 || *g.open != 0 {
		t.Errorf("%d lives were interleaved, and %d instances opened for others", s.lives, *g.open)
	}
	for _, o := range twins {
		if o.Correct() != twins[0].Correct() || o.Correct() == 0 {
			t.Errorf("one twin has %v correct, and another %v", twins[0].Correct(), o.Correct())
		}
	}
}
