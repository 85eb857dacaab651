package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/server"
)

const (
	get  = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
	post = "POST /api/chat HTTP/1.1\r\nHost: localhost\r\n"
)

var readBody = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	_, err := io.Copy(io.Discard, r.Body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	}
})

func TestALargeBodyIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, server.Access{}, readBody)
		const size = 32<<20 + 1
		announced := r.read(r.dial(fmt.Sprintf("%sContent-Length: %d\r\n\r\n", post, size)))
		if announced.status != 413 || !strings.Contains(announced.body, "32 MiB") {
			t.Errorf("announced: %d %s", announced.status, announced.body)
		}
		openAI := r.read(r.dial(fmt.Sprintf("POST /v1/embeddings HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", size)))
		if !strings.Contains(openAI.body, `"code":"request_too_large"`) {
			t.Errorf("an OpenAI client got %s", openAI.body)
		}
		chunked := r.read(r.dial(fmt.Sprintf("%sTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", post, size, strings.Repeat("x", size))))
		if chunked.status != 413 {
			t.Errorf("chunked: %d", chunked.status)
		}
		time.Sleep(time.Second) // net/http lingers before it closes such a connection
	})
}

func TestASlowSenderIsDropped(t *testing.T) {
	for sent, limit := range map[string]time.Duration{
		"":                                  10 * time.Second,
		post:                                10 * time.Second,
		post + "Content-Length: 9\r\n\r\n{": time.Minute,
		get:                                 2 * time.Minute, // and then idle
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			_, _ = io.Copy(io.Discard, start(t, server.Access{}, readBody).dial(sent))
			if took := time.Since(began); took < limit || took > limit+time.Second {
				t.Errorf("after %q the connection lasted %v, want %v", sent, took, limit)
			}
		})
	}
}

func TestALongReplyIsNotCut(t *testing.T) {
	for _, request := range []string{get, post + "Content-Length: 2\r\n\r\n{}"} {
		synctest.Test(t, func(t *testing.T) {
			r := start(t, server.Access{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				readBody(w, r)
				for i := 0; i < 5 && r.Context().Err() == nil; i++ {
					time.Sleep(time.Hour)
					fmt.Fprint(w, i)
					w.(http.Flusher).Flush()
				}
			}))
			if got := r.read(r.dial(request)); got.body != "01234" {
				t.Errorf("body %q", got.body)
			}
		})
	}
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	for own, want := range map[time.Duration]time.Duration{0: 30 * time.Second, time.Hour: time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			began, failed := time.Now(), make(chan error)
			start(t, server.Access{}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if own > 0 {
					_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(own))
				}
				_, err := w.Write(make([]byte, 1<<20))
				failed <- err
			})).dial(get)
			if err := <-failed; err == nil || time.Since(began) != want {
				t.Errorf("the write ended after %v with %v, want an error after %v", time.Since(began), err, want)
			}
		})
	}
}

type slowReader struct{ io.Reader }

func (r slowReader) Read(p []byte) (int, error) {
	time.Sleep(20 * time.Second)
	return r.Reader.Read(p[:min(len(p), 4096)])
}

func TestASlowReaderGetsEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		text := strings.Repeat("0123456789", 10_000)
		r := start(t, server.Access{}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) }))
		if got := r.read(slowReader{r.dial(get)}); got.body != text {
			t.Errorf("got %d bytes of %d", len(got.body), len(text))
		}
	})
}

func TestStopLetsRequestsFinishAndThenCutsThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, server.Access{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				<-r.Context().Done()
			}
			time.Sleep(5 * time.Second)
			fmt.Fprint(w, "whole")
		}))
		short, endless := r.dial(get), r.dial(post+"\r\n")
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		stopped := make(chan error)
		go func() { stopped <- r.Stop(ctx) }()

		if got := r.read(short); got.body != "whole" {
			t.Errorf("the short request got %q", got.body)
		}
		if rest, _ := io.ReadAll(endless); len(rest) > 0 || ctx.Err() == nil {
			t.Errorf("the endless request got %q, with the context at %v", rest, ctx.Err())
		}
		if err := <-stopped; err != nil {
			t.Error(err)
		}
		time.Sleep(time.Minute) // for its handler to return
	})
}
