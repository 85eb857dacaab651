package reading_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/skilltest"
)

// report is a PDF of 45 lines a page, whose last page but one has the answer.
func report(pages int) []byte {
	var file, kids strings.Builder
	for page := range pages {
		var lines strings.Builder
		for line := range 45 {
			text := fmt.Sprintf("Pump %d in hall %d was checked by the night shift, and its log was filed as usual.", line, page)
			if page == pages-2 && line == 20 {
				text = serviced
			}
			fmt.Fprintf(&lines, "(%s) '\n", text)
		}
		content := "BT /F 10 Tf 40 780 Td 16 TL\n" + lines.String() + "ET"
		fmt.Fprintf(&kids, "%d 0 R ", 4+2*page)
		fmt.Fprintf(&file, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>> endobj\n", 4+2*page, 5+2*page)
		fmt.Fprintf(&file, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 5+2*page, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj\n"+
		"3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF", pages, &kids, &file)
}

// watchHeap samples the heap until the function that it returns is called for the peak, in MiB.
func watchHeap() (peak func() float64) {
	stop, result := make(chan struct{}), make(chan uint64)
	go func() {
		sample, most := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
		for tick := time.Tick(time.Millisecond); ; {
			metrics.Read(sample)
			most = max(most, sample[0].Value.Uint64())
			select {
			case <-tick:
			case <-stop:
				result <- most
				return
			}
		}
	}()
	return func() float64 { close(stop); return float64(<-result) / (1 << 20) }
}

// BenchmarkAQuestionOnAPDF leaves out the models' time, and the engine's start in a new process.
func BenchmarkAQuestionOnAPDF(b *testing.B) {
	for _, pages := range []int{30, 300} {
		b.Run(fmt.Sprint(pages, "-pages"), func(b *testing.B) {
			rig := start(b, says("3 March 2024"), nil)
			asked := harness.Task{Input: when, Documents: []harness.Document{{Name: "report.pdf", Data: report(pages)}}}
			got := rig.Ask(asked)
			if skilltest.Want(b, got, harness.Verified, `"3 March 2024"`); b.Failed() || got.Sources[0].Place != fmt.Sprint("page ", pages-1) {
				b.Fatalf("sources: %v", got.Sources)
			}
			runtime.GC()
			debug.FreeOSMemory()
			peak := watchHeap()
			for b.Loop() {
				rig.Ask(asked)
			}
			b.ReportMetric(peak(), "peak-heap-MiB")
		})
	}
}
