package system

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// An edit each second would open Crossplane's circuit breaker, whose pause looks like an outage.
const editInterval = 3 * time.Second

// measureWaits edits an order again and again, in a way that changes no resource. The
// result ends that, and returns the longest wait for the function's answer.
// With repeat, it also edits each second while it waits, which cuts Crossplane's back-off short.
func (p *Platform) measureWaits(t *testing.T, o *scenario.Order, repeat bool) func() time.Duration {
	t.Helper()
	var (
		edits int
		// Each edit adds one to the generation.
		first, awaited = generation(o.Get(), "metadata", "generation"), 0
		longest        time.Duration
		seconds        = time.Tick(time.Second)
	)
	edit := func() error {
		edits++
		return p.Patch(o.Ref, fmt.Sprintf(`spec: {takeOver: %t}`, edits%2 == 1))
	}
	answered := func() error {
		r, err := p.Get(o.Ref)
		if err != nil || generation(r, "status", "provisionedGeneration") >= awaited {
			return err
		}
		if repeat {
			select {
			case <-seconds:
				err = edit()
			default:
			}
		}
		return errors.Join(fmt.Errorf("%s gets no answer: %+v", o.Name, r.Status.Conditions), err)
	}

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		var err error
		for ; err == nil && ctx.Err() == nil; time.Sleep(editInterval) {
			began := time.Now()
			if err = edit(); err == nil {
				awaited = first + edits
				err = project.Await(answered)
			}
			longest = max(longest, time.Since(began))
		}
		ended <- err
	}()
	return func() time.Duration {
		stop()
		check(t, <-ended)
		return longest.Round(100 * time.Millisecond)
	}
}

func generation(r *simulator.Object, path ...string) int {
	return pbstruct.Int(r.Raw, path...)
}
