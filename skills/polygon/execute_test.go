package polygon

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"tandem/skills"
)

var everySize = flag.Bool("every-size", false, "count every polygon up to the limit, which takes about a minute")

func formJSON(n, removed int, kind, count string) json.RawMessage {
	return fmt.Appendf(nil, `{"n":%d,"num_removed":%d,"removed_type":%q,"count":%q}`, n, removed, kind, count)
}

func checkedCount(t testing.TB, args json.RawMessage) string {
	t.Helper()
	out, err := execute(t.Context(), args)
	if err != nil || len(out.Checks) != 1 || !out.Checks[0].Passed || len(out.Gaps) > 0 {
		t.Fatalf("%s: %+v, %v", args, out.Evidence, err)
	}
	return string(out.Value)
}

func TestKnownCounts(t *testing.T) {
	for _, c := range []struct {
		n, removed        int
		kind, count, want string
	}{
		{3, 0, removedNone, "", "1"}, {4, 0, removedNone, "", "8"}, {5, 0, removedNone, "", "35"},
		{6, 0, removedNone, "", "110"}, {7, 0, removedNone, countTriangles, "287"},
		{6, 1, removedShort, "", "82"}, {6, 1, removedLong, "", "76"},
		{3, 1, removedSide, "", "0"}, {3, 1, removedSide, countRegions, "0"}, {3, 3, removedSide, countRegions, "0"},
		{4, 1, removedSide, "", "5"}, {4, 1, removedSide, countRegions, "3"}, {4, 4, removedSide, countRegions, "0"},
		{4, 1, removedShort, "", "2"}, {4, 1, removedLong, countIntersections, "0"}, {4, 2, removedLong, countRegions, "1"},
		{5, 5, removedSide, "", "10"}, {5, 5, removedSide, countRegions, "6"}, // a pentagram
		{6, 1, removedLong, countIntersections, "11"}, // the centre stays
	} {
		args := formJSON(c.n, c.removed, c.kind, c.count)
		if got := checkedCount(t, args); got != c.want {
			t.Errorf("%s = %s, want %s", args, got, c.want)
		}
	}
	if got := checkedCount(t, []byte(`{"n":6.0,"num_removed":1e0,"removed_type":"SHORT_DIAGONAL"}`)); got != "82" {
		t.Errorf("whole numbers written as decimals give %s, want 82", got)
	}
}

// poonenRubinstein gives the closed forms for the complete figure.
func poonenRubinstein(n int) (intersections, regions int) {
	d := func(m int) int {
		if n%m == 0 {
			return 1
		}
		return 0
	}
	intersections = (n*(n-1)*(n-2)*(n-3)+(-5*n*n*n+45*n*n-70*n+24)*d(2)-36*n*d(4)+4*(-45*n*n+262*n)*d(6))/24 +
		n*(42*d(12)+60*d(18)+35*d(24)-38*d(30)-82*d(42)-330*d(60)-144*d(84)-96*d(90))
	regions = (2*(n*n*n*n-6*n*n*n+23*n*n-42*n+24)+(-5*n*n*n+42*n*n-40*n-48)*d(2)-36*n*d(4)+4*(-53*n*n+310*n)*d(6)+24*49*n*d(12))/48 +
		n*(32*d(18)+19*d(24)-36*d(30)-50*d(42)-190*d(60)-78*d(84)-48*d(90))
	return intersections, regions
}

func TestEverySize(t *testing.T) {
	for n := 3; n <= maxSides && (n <= 30 || *everySize); n++ {
		counted, _ := countByAlgebra(t.Context(), figure{n: n})
		drawn, _ := countByDrawing(t.Context(), figure{n: n})
		intersections, regions := poonenRubinstein(n)
		if counted != drawn || counted.intersections != int64(intersections) || counted.regions != int64(regions) {
			t.Errorf("n=%d: algebra %v; drawing %v; formula %d regions, %d intersections", n, counted, drawn, regions, intersections)
		}
	}
}

func TestMethodsAgreeOnAnyRemoval(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		n := 3 + random.IntN(16)
		kind := chordsOfSpan(n, 1+random.IntN(n/2))
		random.Shuffle(len(kind), func(i, j int) { kind[i], kind[j] = kind[j], kind[i] })
		fig := figure{n: n, removed: kind[:1+random.IntN(len(kind))]}
		counted, _ := countByAlgebra(t.Context(), fig)
		if drawn, _ := countByDrawing(t.Context(), fig); counted != drawn {
			t.Fatalf("%+v: algebra %v; drawing %v", fig, counted, drawn)
		}
	}
}

func TestDisagreementFailsTheCheck(t *testing.T) {
	if out := report(form{N: 6, RemovedType: removedNone}, tally{110, 24, 13}, tally{111, 25, 15}); out.Checks[0].Passed {
		t.Errorf("check passed: %+v", out.Checks)
	}
}

func TestRefusedForms(t *testing.T) {
	for args, code := range map[string]string{
		string(formJSON(1000000, 0, removedNone, "")):     skills.CodeTooLarge,
		`{"n":1e400,"removed_type":"NONE"}`:               skills.CodeTooLarge,
		`{"n":6.5,"removed_type":"NONE"}`:                 skills.CodeInvalidForm,
		`{"n":null,"removed_type":"NONE"}`:                skills.CodeMissingValue,
		`[]`:                                              skills.CodeInvalidForm,
		string(formJSON(2, 0, removedNone, "")):           skills.CodeInvalidForm,
		string(formJSON(6, 1, removedNone, "")):           skills.CodeInvalidForm,
		string(formJSON(6, 0, removedSide, "")):           skills.CodeInvalidForm,
		string(formJSON(6, -1, removedSide, "")):          skills.CodeInvalidForm,
		string(formJSON(6, 4, removedLong, "")):           skills.CodeInvalidForm,
		string(formJSON(6, 1, "ARC", "")):                 skills.CodeInvalidForm,
		string(formJSON(6, 0, removedNone, "rectangles")): skills.CodeInvalidForm,
		string(formJSON(3, 1, removedShort, "")):          skills.CodeUndefined,
		string(formJSON(6, 2, removedShort, "")):          skills.CodeAmbiguous,
	} {
		_, err := execute(t.Context(), []byte(args))
		if e, ok := errors.AsType[*skills.Error](err); !ok || e.Code != code {
			t.Errorf("%s: %v, want code %s", args, err, code)
		}
	}
}

func TestCancelledCountStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := execute(ctx, formJSON(maxSides, 0, removedNone, "")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func BenchmarkExecute(b *testing.B) {
	for _, n := range []int{6, 30, maxSides} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			for b.Loop() {
				checkedCount(b, formJSON(n, 1, removedShort, ""))
			}
		})
	}
}
