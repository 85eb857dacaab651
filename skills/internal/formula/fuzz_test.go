package formula_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"tandem/internal/fuzztext"
	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
)

var formulaWords = fuzztext.Words("+|-|*|/|%|**|==|<| and | not | in | matches | contains |..|??|?.| ? | : |(|)|[|]|{|}|, |#|#acc|#index|.a|let x = |; |x|n|s|list|obj|nil|true|" +
	"0|1|-1|0.5|1e9|'é'|''|abs(|int(|float(|round(|fixed(|sqrt(|exp(|ln(|min(|mean(|median(|len(|string(|trim(|split(|join(|replace(|repeat(|first(|" +
	"reverse(|sort(|uniq(|concat(|keys(|map(|filter(|find(|count(|sum(|all(|sortBy(|reduce(")

func FuzzARunChangesNothingAndItsValueReadsBack(f *testing.F) {
	const given = `{"n":2.5,"s":"a é","list":[3,1,2],"obj":{"a":[{"a":1},{"a":null}]}}`
	for _, seed := range []string{"let x = n * 2; round(x / 3, 2) ** 2", "sum(filter(list, # > 1)) + len(s[1:])", "obj?.b ?? {k: sort(list), t: upper(s)}", "reduce(1..4, #acc * #, 1)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		source = formulaWords.Spell(source)
		program, err := formula.Compile(source)
		if err != nil {
			return
		}
		form, _ := formula.Decode([]byte(given))
		variables := map[string]any{}
		for _, name := range form.(*formula.Object).Keys() {
			variables[name] = form.(*formula.Object).Get(name)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond) // keeps the fuzzer off long loops
		defer cancel()
		result, err := program.Run(ctx, variables)
		if after, _ := formula.Encode(form); string(after.JSON) != given {
			t.Fatalf("%q changed its form to %s", source, after.JSON)
		}
		if _, named := errors.AsType[*fault.Error](err); err != nil && !named && ctx.Err() == nil {
			t.Fatalf("%q fails with %#v", source, err)
		}
		if err != nil {
			return
		}
		written, err := formula.Encode(result.Value)
		if err != nil || len(written.JSON) > 1000 {
			return
		}
		back, err := formula.Decode(written.JSON)
		if again, _ := formula.Encode(back); err != nil || written.Rounded == nil && string(again.JSON) != string(written.JSON) {
			t.Fatalf("%q gives %s, which reads back as %s, %v", source, written.JSON, again.JSON, err)
		}
	})
}
