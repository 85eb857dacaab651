package web_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/web"
)

const (
	question = "When was the Orrin Viaduct opened?"
	account  = "The Orrin Viaduct was opened in 1874. Twelve arches of granite carry its single track."
	another  = "Walkers like this valley. After many delays, the railway company opened the Orrin Viaduct in 1874."
)

func twoSites() map[string]string {
	return map[string]string{"bridges.example/orrin": account, "walks.example/glen": another}
}

func TestTwoIndependentSourcesVerify(t *testing.T) {
	n := &internet{pages: twoSites()}
	rig := mind{}.start(t, n.config(t))
	got := rig.Ask(harness.Task{Input: question})
	skilltest.Want(t, got, harness.Verified, `"1874"`)
	if got.Route.Skill != "web" || len(got.Sources) != 2 || !strings.HasPrefix(got.Sources[0].Name, "http://") {
		t.Errorf("got %+v from %+v", got.Route, got.Sources)
	}
	before := n.sent()
	fresh := mind{}.start(t, n.config(t))
	skilltest.Want(t, fresh.Replay(t.Context(), harness.Task{Input: question}, rig.Trace, harness.Options{}), harness.Verified, `"1874"`)
	if n.sent() != before {
		t.Errorf("the replay went to the web: %s", n.sent())
	}
}

func TestWhatIsNotTwoSources(t *testing.T) {
	for name, c := range map[string]struct {
		pages map[string]string
		why   string
	}{
		"one page":          {map[string]string{"a.example/": account}, "only one source"},
		"one domain":        {map[string]string{"en.books.co.uk/": account, "fr.books.co.uk/": another}, "two independent"},
		"one publisher":     {map[string]string{"books.com/": account, "books.de/": another}, "two independent"},
		"one blog host":     {map[string]string{"ann.github.io/": account, "bob.github.io/": another}, "two independent"},
		"a redirect":        {map[string]string{"a.example/": account, "b.example/": "-> http://a.example/2", "a.example/2": another}, "two independent"},
		"a mirror":          {map[string]string{"a.example/": account, "b.example/": "Welcome! " + account}, "two independent"},
		"a copied sentence": {map[string]string{"a.example/": account, "b.example/": "Trains are fun for all the family. The Orrin Viaduct was opened in 1874!"}, "same text"},
		"a citation":        {map[string]string{"a.example/": account, "b.example/": another + " Source: a.example"}, "cites"},
		"a credit":          {map[string]string{"railatlas.example/": account, "b.example/": another + " From Rail Atlas, with thanks."}, "cites"},
		"an archive":        {map[string]string{"a.example/": account, "old.test/2009/a.example/": another}, "cites"},
		"a credit at the foot of a long page": {
			map[string]string{"a.example/": account, "b.example/": another + strings.Repeat("<h2>Paths</h2><p>It is steep.", 14) + "<h2>End</h2>Source: a.example"}, "cites",
		},
		"a contradiction": {
			map[string]string{"a.example/": account, "b.example/": another, "c.example/": "Records show that the Orrin Viaduct opened in 1876."}, "1876",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := mind{}.start(t, (&internet{pages: c.pages}).config(t)).Ask(harness.Task{Input: question})
			if got.Verdict != harness.Unverified || got.Route.Skill != "web" {
				t.Errorf("got %s by %+v", got.Verdict, got.Route)
			}
			wantSaid(t, got, c.why)
		})
	}
}

func TestExcerptsAloneDoNotVerify(t *testing.T) {
	n := &internet{pages: twoSites()}
	c := n.config(t)
	c.Fetch.On = false
	got := mind{}.start(t, c).Ask(harness.Task{Input: question})
	skilltest.Want(t, got, harness.Unverified, `"1874"`)
	wantSaid(t, got, "add the key fetch")
	if len(n.visited) > 0 {
		t.Errorf("with no key fetch, it visited %v", n.visited)
	}
	c.Fetch.On, c.Fetch.Deny = true, []string{"walks.example"}
	got = mind{}.start(t, c).Ask(harness.Task{Input: question})
	skilltest.Want(t, got, harness.Unverified, `"1874"`)
	wantSaid(t, got, "fetch.deny covers walks.example")
}

func TestModelsThatLieAlikeGetNothingVerified(t *testing.T) {
	n := &internet{pages: twoSites()}
	got := mind{copies: "granite|valley", composes: "It was opened in 1999."}.start(t, n.config(t)).Ask(harness.Task{Input: question})
	if got.Verdict == harness.Verified || strings.Contains(got.Answer, "1999") {
		t.Errorf("got %s %q", got.Verdict, got.Answer)
	}
}

func TestNothingFoundAndAnOutageDiffer(t *testing.T) {
	n := &internet{pages: map[string]string{"a.example/": "Soup needs salt."}}
	rig := mind{}.start(t, n.config(t))
	if got := rig.Ask(harness.Task{Input: question}); got.Answer != "my own guess" || got.Route.Skill != "" {
		t.Errorf("got %q by %+v", got.Answer, got.Route)
	}
	if got := rig.Ask(harness.Task{Input: "Search the web: " + question}); got.Answer != "Not found on the web." || got.Verdict != harness.Unverified {
		t.Errorf("got %s %q", got.Verdict, got.Answer)
	}
	n.down = true
	got := mind{}.start(t, n.config(t)).Ask(harness.Task{Input: question})
	if got.Status != harness.Failed || got.Error.Code != "search_failed" {
		t.Errorf("got %s", jsonobj.Encode(got))
	}
}

func TestPagesOnAnotherThingOfTheKindGiveNoAnswer(t *testing.T) {
	n := &internet{pages: twoSites()}
	got := mind{composes: "In 1874."}.start(t, n.config(t)).Ask(harness.Task{Input: "When was the Balgy Viaduct opened?", Skill: "web"})
	wantSaid(t, got, "Not found on the web.")
	wantSaid(t, got, `has the name \"Balgy\"`)
}

func TestPagesOutOfReachAreAFailure(t *testing.T) {
	c := (&internet{pages: map[string]string{"a.example/": "Viaducts of the north."}}).config(t)
	c.Network.Dial = func(context.Context, netip.AddrPort) (net.Conn, error) { return nil, errors.New("no route") }
	if got := (mind{}).start(t, c).Ask(harness.Task{Input: "Search the web: " + question}); got.Error == nil || got.Error.Code != "fetch_failed" {
		t.Errorf("got %s", jsonobj.Encode(got))
	}
	c.Fetch.Deny = []string{"a.example"}
	wantSaid(t, mind{}.start(t, c).Ask(harness.Task{Input: "Search the web: " + question}), "Not found on the web.")
}

func TestRoundsThatUseUpTheBudgetFindNothing(t *testing.T) {
	m := mind{queries: [][]string{{"first try"}, {"second try"}, {"third try"}}}
	c := (&internet{pages: map[string]string{"a.example/": "The Orrin Viaduct was opened by the mayor."}}).config(t)
	c.Rounds = 3
	rig := skilltest.Setup{Skills: web.Skills(c), Worker: m.reply, Planner: m.reply, Config: harness.Config{Budget: harness.Budget{Calls: 3}}}.Start(t)
	got := rig.Ask(harness.Task{Input: question, Skill: "web"})
	wantSaid(t, got, "Not found on the web.")
	wantSaid(t, got, "has used its 3 model calls")
}

func TestRounds(t *testing.T) {
	m := mind{queries: [][]string{{"first try"}, {"second try"}, {"third try"}, {"fourth try"}}}
	for _, c := range []struct {
		rounds  int
		hits    map[string][]string
		verdict harness.Verdict
		last    string
	}{
		{1, map[string][]string{"first try": {"bridges.example/orrin"}, "second try": {"walks.example/glen"}}, harness.Unverified, question},
		{3, map[string][]string{"first try": {"bridges.example/orrin"}, "second try": {"walks.example/glen"}}, harness.Verified, "second try"},
		{0, map[string][]string{"second try": {"bridges.example/orrin"}, "third try": {"walks.example/glen"}}, harness.Verified, "third try"},
		{0, map[string][]string{"first try": {"bridges.example/orrin"}, "fourth try": {"walks.example/glen"}}, harness.Unverified, "third try"},
	} {
		n := &internet{pages: twoSites(), hits: c.hits}
		config := n.config(t)
		config.Rounds = c.rounds // the scripted planner's size is unknown, so it counts as a large one
		skilltest.Want(t, m.start(t, config).Ask(harness.Task{Input: question}), c.verdict, `"1874"`)
		if n.searched[len(n.searched)-1] != c.last {
			t.Errorf("%d rounds searched for %q", c.rounds, n.searched)
		}
	}
}

func TestWhatGoesToASearchEngine(t *testing.T) {
	skill := web.Skills((&internet{}).config(t))[0]
	for want, inputs := range map[skills.Suitability][]string{
		skills.RemoteReference: {
			question, "who painted the ceiling of the Orrin chapel", "Can you tell me when Charles I was crowned?", "Wer baute den Orrin-Viadukt?",
			"kapan jembatan orrin dibuka", "奥林高架桥是谁建的？", "What is basalt?", "What is the largest lake in the US?", "Who wrote \"The Salt Road\"?",
			"It was dug in 1803 and never held water. What is it?",
		},
		skills.Intended: {
			"Search the web for the Orrin Viaduct", "Please look up the Orrin Viaduct online.", "Who built my street, Orrin Row? Look it up online.",
		},
		skills.Unsuited: {
			"Hi!", "How are you today?", "What's up?", "Any ideas?", "Why?", "Thanks, that helps", "Tell me a joke", "Wie geht es dir?", "你好吗？",
			"Write a poem about the Orrin Viaduct", "Draft a mail that asks: when is rent due?", "Translate: Where is the station?",
			"What is my locker code?", "When did I see Dr Roy?", "Should I tell Ann about the loan?", "What do the notes say about the boiler?",
			"Who is ann.roy@mail.example?", "Whose number is 555-201-3344?", "Why does /home/ann/tax.txt not open?",
			"Ann has 3 pears and buys 4. How many pears has Ann?", "When was the Orrin Viaduct opened? Don't search the web.",
			"Is this rude? \"Search the web yourself, nobody here has time for that\"", "Write a guide on how to search the web",
			"What is on https://a.example/x?", "Dear all,\nwho took the keys?", strings.Repeat("Who built it? ", 20000),
		},
	} {
		for _, input := range inputs {
			if _, got := skill.For(skills.Task{Input: input}); got != want {
				t.Errorf("%.80q: suitability %d, want %d", input, got, want)
			}
		}
	}
	n := &internet{pages: twoSites()}
	rig := mind{}.start(t, n.config(t))
	for _, task := range []harness.Task{
		{Input: question, Mode: harness.Direct},
		{Input: "Search the web: " + question, Mode: harness.Direct},
		{Input: "Search the web: " + question, Documents: []harness.Document{{Name: "a.txt", Text: "Private."}}},
		{Input: question, Documents: []harness.Document{{Name: "a.txt", Text: "Private."}}},
		{Input: "When was that viaduct opened?", History: []harness.Turn{{Role: "user", Content: "I like the Orrin Viaduct."}}},
	} {
		if got := rig.Ask(task); n.sent() != "" || got.Answer != "my own guess" {
			t.Errorf("%+v gave %q, and sent %q", task, got.Answer, n.sent())
		}
	}
	if (mind{queries: [][]string{{}}}).start(t, n.config(t)).Ask(harness.Task{Input: "Lovely morning, no?"}); n.sent() != "" {
		t.Errorf("the planner declined, yet it sent %q", n.sent())
	}
}

func TestATaskTooLongForTheWebSaysSo(t *testing.T) {
	const order = "Search the web:"
	for size, searched := range map[int]bool{1000: true, 1001: false} {
		n := &internet{pages: twoSites()}
		got := mind{}.start(t, n.config(t)).Ask(harness.Task{Input: order + strings.Repeat(" ", size-len(order)-len(question)) + question})
		if told := strings.Contains(strings.Join(got.Notices, ""), "over 1000 bytes"); told == searched || (n.sent() != "") != searched {
			t.Errorf("%d bytes sent %q, and gave %+v", size, n.sent(), got)
		}
	}
}

func TestALocalReferenceComesFirst(t *testing.T) {
	for knows, route := range map[bool]string{true: "zettel", false: "web"} {
		local := skills.Define("zettel", "Notes.", func(context.Context, struct{}) (string, error) { return "1874", nil })
		local.For = func(skills.Task) (skills.Skill, skills.Suitability) {
			bound := local
			bound.Reading.Read = func(context.Context, skills.Models) (skills.Proposal, error) {
				if !knows {
					return skills.Proposal{}, fmt.Errorf("%w: no note has it", skills.ErrNotForSkill)
				}
				return skills.Proposal{Args: json.RawMessage("{}")}, nil
			}
			return bound, skills.Reference
		}
		n := &internet{pages: twoSites()}
		if got := (mind{}).start(t, n.config(t), local).Ask(harness.Task{Input: question}); got.Route.Skill != route || (n.sent() == "") != knows {
			t.Errorf("want %s, got %+v after sending %q", route, got.Route, n.sent())
		}
	}
}

func TestALookUpLeavesThePlannerItsCall(t *testing.T) {
	c := (&internet{pages: twoSites()}).config(t)
	rig := skilltest.Setup{Skills: web.Skills(c), Planner: mind{}.reply, Config: harness.Config{Budget: harness.Budget{Calls: 1}}}.Start(t)
	if got := rig.Ask(harness.Task{Input: question}); got.Answer != "my own guess" {
		t.Errorf("got %s", jsonobj.Encode(got))
	}
}

func TestPlanResearchCompute(t *testing.T) {
	plan := []string{"When was the Orrin Viaduct opened?", "When was the Kell Tunnel opened?"}
	n := &internet{pages: twoSites(), hits: map[string][]string{plan[0]: {"bridges.example/orrin", "walks.example/glen"}, plan[1]: {"rail.example/kell"}}}
	n.pages["rail.example/kell"] = "The Kell Tunnel was opened in 1911."
	rig := mind{facts: plan, program: "return n2-n1"}.start(t, n.config(t))
	got := rig.Ask(harness.Task{Input: "How much older is the Orrin Viaduct than the Kell Tunnel?"})
	skilltest.Want(t, got, harness.Unverified, "37")
	if wantSaid(t, got, "Kell Tunnel opened? only one source"); len(got.Sources) != 3 {
		t.Errorf("sources: %+v", got.Sources)
	}
	calls := rig.Chats("planner")
	if prompt := calls[len(calls)-1].Last(); !strings.Contains(prompt, "<text>1911</text>") || strings.Contains(prompt, "granite") {
		t.Errorf("the coder was shown %q", prompt)
	}
}

func TestAPlanHasAtMostThreeFigures(t *testing.T) {
	n := &internet{pages: map[string]string{}, hits: map[string][]string{}}
	var plan []string
	for i, name := range []string{"Orrin", "Kell", "Dunn", "Marr"} {
		question, page := "When was the "+name+" Tunnel opened?", "rail.example/"+name
		plan, n.hits[question], n.pages[page] = append(plan, question), []string{page}, fmt.Sprintf("The %s Tunnel was opened in %d.", name, 1901+i)
	}
	task := harness.Task{Input: "How much older is the Orrin Tunnel than the Dunn Tunnel?"}
	skilltest.Want(t, mind{facts: plan[:3], program: "return n3-n1"}.start(t, n.config(t)).Ask(task), harness.Unverified, "2")
	if got := (mind{facts: plan, program: "return n3-n1"}).start(t, n.config(t)).Ask(task); got.Value != nil && len(got.Sources) > 0 {
		t.Errorf("a plan of four figures was followed, whole or in part: %+v", got)
	}
}

func TestASearchCrossChecksAProgram(t *testing.T) {
	const puzzle = "What is the smallest prime above 7900?"
	const program = "const ok=x=>{for(let d=2;d*d<=x;d++){if(x%d===0)return false}return true};let x=n1+1;while(!ok(x))x++;return x"
	n := &internet{pages: map[string]string{
		"primes.example/": "The smallest prime above 7900 is 7901.",
		"tables.example/": "Sieving is an old art. Above 7900, the smallest prime is 7901.",
	}}
	ask := func(c web.Config, program, input string) harness.Result {
		m := mind{program: program, copies: `7901`}
		return skilltest.Setup{Skills: web.Skills(c), Worker: m.reply, Planner: m.reply}.Start(t).Ask(harness.Task{Input: input, Skill: "code"})
	}
	c := n.config(t)
	if skilltest.Want(t, ask(c, "return n1+1", puzzle), harness.Unverified, "7901"); n.sent() != "" {
		t.Errorf("unasked, it sent %q", n.sent())
	}
	got := ask(c, "return n1+1", puzzle+" Check it on the web.")
	skilltest.Want(t, got, harness.Verified, "7901")
	wantSaid(t, got, "two_sources")

	c.CrossCheck = true
	got = ask(c, strings.Replace(program, "n1+1", "n1+2", 1), puzzle)
	skilltest.Want(t, got, harness.Unverified, "7907")
	wantSaid(t, got, "the program gives 7907, but")

	n.down = true
	got = ask(n.config(t), "return n1+1", puzzle+" Check it on the web.")
	skilltest.Want(t, got, harness.Unverified, "7901")
	wantSaid(t, got, "was not cross-checked: the search failed")
}

func TestATaskThatNamesAPage(t *testing.T) {
	n := &internet{pages: map[string]string{"a.example/Orrin_(viaduct)": account}}
	const url = "http://a.example/Orrin_(viaduct)"
	rig := mind{composes: "A granite viaduct."}.start(t, n.config(t))
	for _, input := range []string{
		"According to " + url + ", when was the Orrin Viaduct opened?", question + " " + url, question + " (" + url + ")",
		"Read " + url + " and tell me when the Orrin Viaduct was opened.",
	} {
		got := rig.Ask(harness.Task{Input: input})
		if skilltest.Want(t, got, harness.Verified, `"1874"`); len(got.Sources) != 1 || got.Sources[0].Name != url {
			t.Errorf("%q: sources %+v", input, got.Sources)
		}
	}
	skilltest.Want(t, rig.Ask(harness.Task{Input: "Summarise " + url + "."}), harness.Unverified, `"A granite viaduct."`)
	if got := rig.Ask(harness.Task{Input: question + " http://a.example/gone"}); got.Error == nil || got.Error.Code != "fetch_failed" {
		t.Errorf("got %s", jsonobj.Encode(got))
	}
	skilltest.Want(t, rig.Call(t.Context(), "fetch", jsonobj.Encode(map[string]string{"url": url}), harness.Options{}), harness.Verified, string(jsonobj.Encode(account)))

	n.visited = nil
	for _, input := range []string{"Is " + url + " a scam?", "Write a tweet that links to " + url, `What tone has "see ` + url + ` now"?`, "Don't open " + url + ", but what is its host?"} {
		wantSaid(t, rig.Ask(harness.Task{Input: input}), "was not opened")
	}
	off := n.config(t)
	off.Fetch.On = false
	wantSaid(t, mind{}.start(t, off).Ask(harness.Task{Input: question + " " + url}), "was not opened")
	if n.sent() != "" {
		t.Errorf("it sent %q", n.sent())
	}
}

func TestAPageTakesItsAnswerBackInTheNextPassage(t *testing.T) {
	const url = "http://a.example/"
	before := strings.Repeat("Slates cover the roof. ", 50) + "<p>The Orrin Viaduct was opened in 1874.<p>"
	far := strings.Repeat("<h2>Paths</h2><p>It is steep.", 70) + "<h2>End</h2><p>"
	for _, lead := range []string{"", far} {
		for after, want := range map[string]harness.Verdict{"Sheep graze below the old arches.": harness.Verified, "Correction: that was the tunnel.": harness.Unverified} {
			n := &internet{pages: map[string]string{"a.example/": lead + before + after}}
			skilltest.Want(t, mind{}.start(t, n.config(t)).Ask(harness.Task{Input: question + " " + url}), want, `"1874"`)
		}
	}
}

func TestAWordForAnOrderInAQuestionIsNoOrder(t *testing.T) {
	n := &internet{pages: map[string]string{"a.example/": "The waiting list was opened in 1874."}}
	got := mind{}.start(t, n.config(t)).Ask(harness.Task{Input: "According to http://a.example/, when was the waiting list opened?"})
	skilltest.Want(t, got, harness.Verified, `"1874"`)
}

func TestNothingIsOnUntilConfigured(t *testing.T) {
	if all := web.Skills(web.Config{}); len(all) > 0 {
		t.Errorf("got %d skills", len(all))
	}
}

func FuzzAnyTaskIsJudged(f *testing.F) {
	for _, seed := range []string{question, "Search the web for \xff", "read http://)", "“http://a”"} {
		f.Add(seed)
	}
	var c web.Config
	c.Search.Provider, c.Fetch.On = "duckduckgo", true
	all := web.Skills(c)
	f.Fuzz(func(t *testing.T, input string) {
		for _, skill := range all {
			_, suits := skill.For(skills.Task{Input: input, Documents: []skills.Document{{Name: "a"}}})
			if skill.For(skills.Task{Input: input}); slices.Contains([]skills.Suitability{skills.Intended, skills.RemoteReference}, suits) {
				t.Errorf("%s would take %q with a document", skill.Name, input)
			}
		}
	})
}
