package api_test

import (
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"tandem/internal/queue"
)

// These bodies state no length, so each takes the room of the largest, and the next needs it back.
func TestALargeBodyGivesItsRoomBack(t *testing.T) {
	s := start(t)
	padding := strings.Repeat(" ", 257<<10)
	ctx, answered := t.Context(), make(chan struct{})
	go func() {
		defer close(answered)
		s.mux.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "POST", "/v1/tasks?wait=1h", strings.NewReader(padding+`{"input":"hold","job":"j"}`)))
	}()
	for stored := false; !stored; time.Sleep(time.Millisecond) {
		_, err := s.queue.Job(ctx, "j")
		stored = err == nil
	}
	s.submit("", padding+"[]", 400, "must be a JSON object")
	s.call("POST /v1/batches/preview", padding+"{}", 422)
	s.call("POST /v1/batches", padding+"{}", 422)
	s.submit("?wait=1m", padding+`{"input":"1+1"}`, 200)
	s.call("POST /v1/tasks/"+must(s.queue.List(ctx, queue.Filter{Job: "j"})).Tasks[0].TaskID+"/cancel", "", 200)
	<-answered
}
