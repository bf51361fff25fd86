package evolve_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"evocog.example/evocog/evolve"
	"evocog.example/evocog/random"
)

// spy is a model that tells a test what the engine gives it.
type spy struct {
	ones
	traits evolve.Traits
	vary   func(child *uint64, mates []*uint64, rng *random.Stream)
	score  func(b evolve.Batch[uint64])
}

func (s spy) Traits() evolve.Traits { return s.traits }

func (s spy) Vary(child *uint64, mates []*uint64, rng *random.Stream) {
	if s.vary != nil {
		s.vary(child, mates, rng)
	}
}

func (s spy) Evaluate(b evolve.Batch[uint64]) error {
	if s.score != nil {
		s.score(b)
	}
	return nil
}

func distinct[T ~uint64](values []T) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values))))
}

func TestEveryOrganismOfEveryGenerationHasItsOwnLife(t *testing.T) {
	var lives []random.Key
	model := spy{traits: evolve.Traits{Parents: 1}, score: func(b evolve.Batch[uint64]) {
		for i := range b.Organisms {
			lives = append(lives, b.Life(i))
		}
	}}
	step(t, start(t, evolve.Config{Size: 10}, model), 4)
	if got := distinct(lives); got != 50 {
		t.Errorf("10 organisms in 5 generations had %d different lives", got)
	}
}

func TestEveryFounderAndChildHasItsOwnRandomness(t *testing.T) {
	for parents := 1; parents <= 2; parents++ {
		var draws []uint64
		for branch := range 3 {
			model := spy{traits: evolve.Traits{Parents: parents, Branch: branch}}
			model.vary = func(_ *uint64, _ []*uint64, rng *random.Stream) { draws = append(draws, rng.Uint64()) }
			e := start(t, evolve.Config{Size: 40}, model)
			draws = append(draws, step(t, e, 0)...)
			step(t, e, 2)
		}
		if got := distinct(draws); got != 3*3*40 {
			t.Errorf("%d parents: 3 branches of 3 generations of 40 made %d different draws", parents, got)
		}
	}
}

func TestEachGenerationDrawsItsParentsAfresh(t *testing.T) {
	e := start(t, evolve.Config{Size: 40}, spy{traits: evolve.Traits{Parents: 1}})
	step(t, e, 1)
	first := slices.Clone(e.Parents)
	step(t, e, 1)
	if slices.Equal(e.Parents, first) {
		t.Error("two generations of equal fitness chose the same slots")
	}
}

// inOrder selects the slots 0, 1, 2 and so on, around the population.
type inOrder struct{}

func (inOrder) WantsCases() bool { return false }

func (inOrder) Select(parents []int, scores *evolve.Scores, _ *random.Stream) {
	for i := range parents {
		parents[i] = i % len(scores.Fitness)
	}
}

func TestAChildIsCrossedWithTheOtherParentsThatWereSelected(t *testing.T) {
	const size = 50
	for parents := 2; parents <= 3; parents++ {
		var got []uint64
		model := spy{traits: evolve.Traits{Parents: parents}}
		model.vary = func(child *uint64, mates []*uint64, _ *random.Stream) {
			got = append(got, *child)
			for _, mate := range mates {
				got = append(got, *mate)
			}
		}
		config := evolve.Config{Size: size, Selector: inOrder{}}
		e, err := evolve.New(config, random.Seed(1), func() evolve.Model[uint64] { return model })
		if err != nil {
			t.Fatal(err)
		}
		if err := e.Found(); err != nil {
			t.Fatal(err)
		}
		want := slices.Repeat(step(t, e, 0), parents)
		step(t, e, 1)
		if !slices.Equal(got, want) {
			t.Errorf("%d parents: the children were made from other organisms than were selected", parents)
		}
	}
}

func TestTheBestAndTheEliteGoByMeritAndThenByFitness(t *testing.T) {
	model := spy{traits: evolve.Traits{Parents: 1, HasMerit: true}, score: func(b evolve.Batch[uint64]) {
		copy(b.Merit, []float64{1, 3, 3, 3, 2})
		copy(b.Fitness, []float64{9, 1, 2, 2, 8})
	}}
	e := start(t, evolve.Config{Size: 5, Elite: 4}, model)
	if best := e.Best(); best != 2 {
		t.Errorf("the best is %d, want 2", best)
	}
	step(t, e, 1)
	if elite := e.Parents[:4]; !slices.Equal(elite, []int{2, 3, 1, 4}) {
		t.Errorf("the elite is %v", elite)
	}
}

func TestNegativeFitnessIsAnErrorUnlessItIsALogarithm(t *testing.T) {
	for _, logarithmic := range []bool{false, true} {
		model := spy{traits: evolve.Traits{Parents: 1, Logarithmic: logarithmic}}
		model.score = func(b evolve.Batch[uint64]) { b.Fitness[1] = -1 }
		config := evolve.Config{Size: 2, Selector: inOrder{}}
		e, err := evolve.New(config, random.Seed(1), func() evolve.Model[uint64] { return model })
		if err != nil {
			t.Fatal(err)
		}
		if err := e.Found(); (err == nil) != logarithmic {
			t.Errorf("logarithmic is %t, and the error %v", logarithmic, err)
		}
	}
}

func TestBatchesAreEvenAndAsLargeAsTheModelAsks(t *testing.T) {
	for _, c := range []struct{ size, threads, want int }{{40, 2, 20}, {100, 2, 17}, {40, 8, 5}, {512, 2, 32}} {
		var mu sync.Mutex
		var sizes []int
		model := spy{traits: evolve.Traits{Parents: 1, LeastBatch: 16}, score: func(b evolve.Batch[uint64]) {
			time.Sleep(time.Millisecond) // or it would not be worth sharing
			mu.Lock()
			defer mu.Unlock()
			sizes = append(sizes, len(b.Organisms))
		}}
		e := start(t, evolve.Config{Size: c.size, Threads: c.threads}, model)
		sizes = nil
		step(t, e, 1)
		if slices.Max(sizes) != c.want || len(sizes)%c.threads != 0 {
			t.Errorf("%+v: batches of %v", c, sizes)
		}
	}
}
