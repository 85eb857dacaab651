package activity_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/activity"
	"tandem/pool"
)

func TestLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log activity.Log
		reads := 0
		go log.Run(t.Context(), func(context.Context) (activity.Levels, error) {
			if reads++; reads == 1 {
				return activity.Levels{}, errors.New("the store is away")
			}
			return activity.Levels{Queued: reads}, nil
		})
		log.ObserveCall(pool.Event{Endpoint: "a", Outcome: pool.OutcomeOK, Took: 3 * time.Second, Waited: time.Second})
		log.ObserveCall(pool.Event{Endpoint: "a", Outcome: pool.OutcomeError, Failover: true, Took: time.Second})
		log.ObserveCall(pool.Event{Endpoint: "a", Outcome: pool.OutcomeCancelled})
		log.ObserveTask(5 * time.Second)
		time.Sleep(3*activity.Every + time.Millisecond)

		got := log.After(time.Time{})
		want := activity.Calls{Calls: 1, Failures: 1, Failovers: 1, CallSeconds: 3, WaitSeconds: 1}
		if len(got) != 2 || got[0].Endpoints["a"] != want || got[0].TaskSeconds != 5 || got[0].Queued != 2 || got[1].Tasks != 0 {
			t.Fatalf("got %+v", got)
		}
		if later := log.After(got[0].At); len(later) != 1 || later[0].Queued != 3 {
			t.Errorf("after the first: %+v", later)
		}
		time.Sleep(10*time.Minute - 2*activity.Every)
		if kept := log.After(time.Time{}); !kept[0].At.Equal(got[0].At) {
			t.Errorf("a sample is gone after %v", time.Since(got[0].At))
		}
		time.Sleep(activity.Every)
		if kept := log.After(time.Time{}); !kept[0].At.Equal(got[1].At) {
			t.Errorf("a sample is kept after %v", time.Since(got[0].At))
		}
		time.Sleep(time.Hour)
		if got := log.After(time.Time{}); time.Since(got[0].At).Round(time.Minute) != 10*time.Minute {
			t.Errorf("the oldest of %d samples is from %v ago", len(got), time.Since(got[0].At))
		}
	})
}
