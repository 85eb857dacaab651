// Package code is the skill for what no form covers: a model writes a short JavaScript program,
// and the sandbox runs it.
//
// A program is a reading of the task. It is confirmed only by another model's program that gives
// the same value, and goes on doing so when the task's numbers and texts are changed.
package code

import (
	"context"
	"encoding/json"
	"regexp"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/skills"
)

const formSchema = `{
  "type": "object",
  "properties": {
    "program": {"type": "string", "minLength": 1, "description": "JavaScript that returns the answer"},
    "inputs": {"type": "object", "description": "the program's variables, by name"}
  },
  "required": ["program"],
  "additionalProperties": false
}`

// A form is a program with the values of its variables.
type form struct {
	Program string                     `json:"program"`
	Inputs  map[string]json.RawMessage `json:"inputs,omitempty"`
}

// worked are the skill's examples. The coder is shown the first few.
var worked = []struct{ task, program, value string }{
	{"Count the integers from 1 to 500 whose digits sum to 11.",
		"let c=0;for(let i=n1;i<=n2;i++){if([...String(i)].reduce((s,d)=>s+Number(d),0)===n3)c++}return c", "44"},
	{"Find the smallest prime above 200.",
		"const ok=x=>{for(let d=2;d*d<=x;d++){if(x%d===0)return false}return x>1};let x=n1+1;while(!ok(x))x++;return x", "211"},
	{`Count the different letters in "mississippi".`, "return new Set(s1).size", "4"},
	{"Which is the largest palindromic number below 7300?",
		"let x=n1-1;while(String(x)!==[...String(x)].reverse().join(''))x--;return x", "7227"},
	{"What is the 30th term of the Fibonacci sequence?", "let a=0n,b=1n;for(let i=0;i<n1;i++)[a,b]=[b,a+b];return a", "832040"},
	{"How many numbers up to 80 are divisible by 6 and are no divisor of 144?", "let c=0;for(let i=1;i<=n1;i++)if(i%n2===0&&n3%i!==0)c++;return c", "6"},
	{"What is the next year after 2031 whose digits add up to 20?",
		"let y=n1+1;while([...String(y)].reduce((s,d)=>s+Number(d),0)!==n2)y++;return y", "2099"},
	{`How often does the letter "s" occur in the word "assessment"?`, "return s2.split(s1).length-1", "4"},
	{`Spell "harbour" backwards.`, "return [...s1].reverse().join('')", `"ruobrah"`},
	{"Count the permutations of 6 symbols that leave none in its place.", "let d=1;for(let i=1;i<=n1;i++)d=i*d+(i%2?-1:1);return d", "265"},
}

// Skill returns the code skill.
func Skill() skills.Skill {
	s := skills.Skill{
		Name:        "code",
		Description: "Counting or searching: digits, primes, divisors, sequences, letters in a word.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Execute:     execute,
	}
	for _, w := range worked {
		args := jsonobj.Encode(form{w.program, statementOf(w.task).inputs()})
		s.Examples = append(s.Examples, skills.Example{Task: w.task, Args: args, Value: json.RawMessage(w.value)})
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		bound := s
		bound.Reading.Read = func(ctx context.Context, models skills.Models) (skills.Proposal, error) {
			return reader{models, statementOf(task.Input), task.Fast}.read(ctx)
		}
		if !mayBePuzzle(task.Input) {
			return bound, skills.Unsuited
		}
		return bound, skills.Possible
	}
	return s
}

// longestPuzzle is in bytes. A longer task is a text to read.
const longestPuzzle = 2000

// mayBePuzzle keeps stories about amounts and questions of fact from the skill. Almost anything can
// be written as a program, so a router that is offered one takes it too often.
func mayBePuzzle(task string) bool {
	if len(task) > longestPuzzle {
		return false
	}
	if subjects().MatchString(task) {
		return true
	}
	return searches().MatchString(task) && len(statementOf(task).givens) > 0
}

// The words for what puzzles are about, and those that mark one only beside a number or a quotation.
var (
	subjects = anyOf(`digits?|primes?|integers?|divis(?:ors?|ible)|palindrom\w+|anagrams?|vowels?|consonants?|substrings?|permutations?|` +
		`subsets?|fibonacci|collatz|factorials?|coprime|alphabetical\w*|backwards?|javascript|` +
		`(?:the|many|different|distinct) letters?|in the (?:word|string|name)|(?:how many|count the) ["']?[a-z]["']?s`)
	searches = anyOf(`numbers|(?:a|which|what|smallest|largest|first|next|least|greatest|whole|odd|even|perfect) number|ways|arrange\w*|` +
		`combinations?|sequence|series|terms?|factors?|multiples?|remainder|mod(?:ulo)?|binary|hexadecimal|base|bits?|roman|` +
		`squares|cubes|perfect|consecutive|distinct|unique|repeat\w*|smallest|largest|longest|shortest|fewest|such that|` +
		`pairs|triples|solutions|paths|dice|probability|leap|sort\w*|revers\w+|count|occur\w*|appears?|characters?|words?|letters?|` +
		`until|zero(?:e?s)|puzzle|program`)
)

func anyOf(words string) func() *regexp.Regexp {
	return lazy.Regexp(`(?i)\b(?:` + words + `)\b`)
}
