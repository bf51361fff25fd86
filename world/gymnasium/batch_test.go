package gymnasium

import (
	"errors"
	"reflect"
	"testing"

	"evocog.example/evocog/internal/xslices"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

func TestInterleavedEpisodesAreThoseOfGymnasiumAlone(t *testing.T) {
	for id, p := range policies() {
		alone := pythonAlone(t, id)
		w := newWorld(t, id, 64)
		for _, size := range []struct{ jobs, trials int }{{40, 1}, {9, 5}, {2, enoughTrials + 1}} {
			trials := xslices.Indices[int](size.trials)
			var r replay
			var got []episode
			underWay, most := 0, 0
			played := w.Interleave(trials, size.jobs, func(in world.Instance, i int) error {
				underWay++
				most = max(most, underWay)
				defer func() { underWay-- }()
				for life := range i % 3 { // so some jobs play nothing, and some twice
					episodes, err := play(w, in, trials, random.Seed(i).At(life), p, &r)
					if err != nil {
						return err
					}
					got = append(got, episodes...)
				}
				return nil
			})
			if want, _ := alone(r); !played || len(got) == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %v: played is %t, and got\n%v\nwant\n%v", id, size, played, got, want)
			}
			if size.trials < enoughTrials && most < min(size.jobs/2, enoughTrials/size.trials) {
				t.Errorf("%s, %v: only %d jobs were under way at once", id, size, most)
			}
		}
	}
}

func TestAFailedBatchEndsEveryJobAndLeavesTheChildFit(t *testing.T) {
	w := newWorld(t, "CartPole-v1", 4)
	alone := pythonAlone(t, "CartPole-v1")
	trials := []int{0, 1, 2, 3}
	failure := errors.New("no luck")
	for _, c := range []struct {
		want error
		job  func(in world.Instance, f *world.Frame) error
	}{
		{failure, func(world.Instance, *world.Frame) error { return failure }},
		{errUnfinished, func(in world.Instance, f *world.Frame) error { return in.Reset(1, f) }},
		{errUnfinished, func(in world.Instance, f *world.Frame) error {
			return errors.Join(in.Reset(1, f), in.Step(f), in.Reset(2, f))
		}},
	} {
		underWay := 0
		err := w.interleave(trials, 30, func(in world.Instance, i int) error {
			underWay++
			defer func() { underWay-- }()
			if i == 12 {
				return c.job(in, w.spec.NewFrame(len(trials)))
			}
			_, err := play(w, in, trials, random.Seed(i), balance, new(replay))
			return err
		})
		if !errors.Is(err, c.want) || underWay != 0 {
			t.Errorf("got %v, want %v; %d jobs did not end", err, c.want, underWay)
		}

		var r replay
		var got []episode
		err = w.interleave(trials, 1, func(in world.Instance, _ int) (err error) {
			got, err = play(w, in, trials, 5, balance, &r)
			return err
		})
		if want, _ := alone(r); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("afterwards got %v and %v, want %v", err, got, want)
		}
	}
}
