package wording

import (
	"strings"
	"sync"

	"tandem/skills/table/internal/query"
)

// A kind is what a mention is. Each is a letter, so that a question's shape is a string to match.
type kind byte

const (
	textColumn   kind = 'T'
	numberColumn kind = 'N'
	dateColumn   kind = 'D' // also "month" and "year", of the table's dates
	rowNoun      kind = 'R' // what a row is: "rows", "invoices", or a column that differs in every row
	value        kind = 'V'
	number       kind = '9'
	period       kind = 'P'
	unknown      kind = 'x'
	filler       kind = ' '

	which    kind = 'W'
	who      kind = 'w'
	when     kind = 't'
	where    kind = 'e'
	howMany  kind = 'C'
	howMuch  kind = 'M'
	total    kind = 's'
	mean     kind = 'm'
	median   kind = 'd'
	highest  kind = 'H'
	lowest   kind = 'L'
	more     kind = 'G'
	fewer    kind = 'F'
	than     kind = 'h'
	first    kind = 'f'
	last     kind = 'l'
	next     kind = 'n'
	previous kind = 'p'
	often    kind = 'q'
	distinct kind = 'u'
	each     kind = 'g'
	gap      kind = 'i'
	share    kind = '%'
	not      kind = '!'
	missing  kind = '0'
	and      kind = '&'
	or       kind = 'o'
	between  kind = 'b'
	compares kind = '<' // before a number
	orBeyond kind = '>' // after one
	inTime   kind = 'a' // before a date, or before a value whose row is the starting point
)

// An entry is the meaning of a phrase.
type entry struct {
	kind    kind
	test    query.Test
	implies string // the names of the columns that it speaks of, as "cheapest" does of a price
	vague   bool   // people mean different things by it
}

const (
	priceNames = "price cost"
	dateNames  = "date"
)

var entries = []struct {
	entry
	phrases string
}{
	{entry{kind: filler}, "the, a, an, of, for, in, on, at, to, from, by, with, within, during, across, among, is, are, was, were, be, been, s, " +
		"do, does, did, have, has, had, having, there, that, whose, it, its, their, our, we, all, as, please, " +
		"using, according to, attached, uploaded, csv, xlsx, table, sheet, file, spreadsheet, data, chart, the list, this table, this file, this sheet, this list, this chart, " +
		"listed, recorded, shown, appear, appears, occur, occurs, come, comes, came, belong, belongs, located, based, named, called, marked, " +
		"made, make, makes, generate, generated, equal, equals, =, exactly, dated, can you, could you, overall, altogether, in total, in all"},
	{entry{kind: which}, "what, which, whats, tell me, give me, give, show me, show, find, list, calculate, compute, get me, look up, name the, name a"},
	{entry{kind: who}, "who, whom"},
	{entry{kind: when}, "when"},
	{entry{kind: where}, "where"},
	{entry{kind: howMany}, "how many, number of, count of, count, how often, how many times, number of times"},
	{entry{kind: howMuch}, "how much"},
	{entry{kind: howMuch, implies: "age"}, "how old"},
	{entry{kind: howMuch, implies: "length duration time", vague: true}, "how long"},
	{entry{kind: total}, "total, sum, sum up, add up, combined, grand total, sum total, together"},
	{entry{kind: mean}, "average, mean, avg"},
	{entry{kind: median}, "median"},
	{entry{kind: highest}, "highest, most, largest, biggest, greatest, maximum, max"},
	{entry{kind: lowest}, "lowest, least, fewest, smallest, minimum, min"},
	{entry{kind: highest, vague: true}, "top, best, busiest, leading"},
	{entry{kind: lowest, vague: true}, "worst, bottom"},
	{entry{kind: highest, implies: priceNames}, "most expensive, priciest, dearest, costliest"},
	{entry{kind: lowest, implies: priceNames}, "least expensive, cheapest"},
	{entry{kind: highest, implies: "salary wage pay"}, "highest paid, best paid"},
	{entry{kind: lowest, implies: "salary wage pay"}, "lowest paid, worst paid"},
	{entry{kind: highest, implies: "age"}, "oldest, eldest"},
	{entry{kind: lowest, implies: "age"}, "youngest"},
	{entry{kind: highest, implies: "weight"}, "heaviest"},
	{entry{kind: lowest, implies: "weight"}, "lightest"},
	{entry{kind: highest, implies: "height"}, "tallest"},
	{entry{kind: highest, implies: "length duration time distance"}, "longest"},
	{entry{kind: lowest, implies: "length duration time distance height"}, "shortest"},
	{entry{kind: lowest, implies: "time duration", vague: true}, "fastest, quickest"},
	{entry{kind: highest, implies: "time duration", vague: true}, "slowest"},
	{entry{kind: highest, implies: dateNames}, "latest, most recent, most recently, newest"},
	{entry{kind: lowest, implies: dateNames}, "earliest"},
	{entry{kind: more}, "more, higher, greater, larger, bigger"},
	{entry{kind: fewer}, "less, fewer, lower, smaller"},
	{entry{kind: more, vague: true}, "better, longer, taller"},
	{entry{kind: fewer, vague: true}, "worse, shorter, faster"},
	{entry{kind: more, implies: priceNames}, "more expensive, dearer"},
	{entry{kind: fewer, implies: priceNames}, "less expensive, cheaper"},
	{entry{kind: more, implies: "age"}, "older"},
	{entry{kind: fewer, implies: "age"}, "younger"},
	{entry{kind: more, implies: "weight"}, "heavier"},
	{entry{kind: fewer, implies: "weight"}, "lighter"},
	{entry{kind: than}, "than, compared to, compared with"},
	{entry{kind: first}, "first"},
	{entry{kind: last}, "last"},
	{entry{kind: first, vague: true}, "at the top, earlier"},
	{entry{kind: last, vague: true}, "at the bottom, later"},
	{entry{kind: next}, "next"},
	{entry{kind: previous}, "previous"},
	{entry{kind: often}, "common, commonly, frequent, frequently, often"},
	{entry{kind: often, vague: true}, "popular"},
	{entry{kind: distinct}, "different, distinct, unique"},
	{entry{kind: each}, "per, each, grouped by, broken down by"},
	{entry{kind: gap}, "difference"},
	{entry{kind: share}, "percentage, percent, share"},
	{entry{kind: not}, "not, non, neither, outside, ! =, ≠"},
	{entry{kind: not}, "except, excluding, other than, besides, apart from, aside from, not counting, not including, all but, everyone but, everything but"},
	{entry{kind: missing}, "no, without, missing, blank, empty"},
	{entry{kind: and}, "and, but, &"},
	{entry{kind: or}, "or, nor"},
	{entry{kind: between}, "between"},
	{entry{kind: compares, test: query.Over}, "over, above, exceeding, exceed, exceeds, exceeded, in excess of, >"},
	{entry{kind: compares, test: query.Under}, "under, below, <"},
	{entry{kind: compares, test: query.AtLeast}, "at least, no less than, no fewer than, greater than or equal to, > =, ≥"},
	{entry{kind: compares, test: query.AtMost}, "at most, no more than, up to, less than or equal to, < =, ≤"},
	{entry{kind: orBeyond, test: query.AtLeast}, "or more, or above, or higher, or over, or greater, and above, or later, and over"},
	{entry{kind: orBeyond, test: query.AtMost}, "or less, or fewer, or below, or lower, or under, and below, or earlier, and under"},
	{entry{kind: inTime, test: query.Over}, "after, later than, following, follows, right after, immediately after, directly after"},
	{entry{kind: inTime, test: query.Under}, "before, earlier than, prior to, previous to, preceding, precedes, right before, immediately before, directly before"},
	{entry{kind: inTime, test: query.AtLeast}, "on or after, in or after"},
	{entry{kind: inTime, test: query.AtLeast}, "since"},
	{entry{kind: inTime, test: query.AtMost}, "on or before, in or before"},
	{entry{kind: inTime, test: query.AtMost, vague: true}, "until, till, through"},
	{entry{kind: rowNoun}, "row, rows, record, records, entry, entries, line, lines"},
}

var lexicon = sync.OnceValue(func() map[string]entry {
	all := map[string]entry{}
	for _, e := range entries {
		for phrase := range strings.SplitSeq(e.phrases, ", ") {
			all[phrase] = e.entry
		}
	}
	return all
})

// Words that stand in the names of columns.
const (
	idWords       = "id number code sku ref reference"
	quantityWords = "quantity unit count stock headcount item piece hour day point vote seat copy litre liter gallon"
	moneyWords    = "amount total revenue sale price cost salary value spend profit"
	rankWords     = "rank ranking place position priority seed grade tier level severity"
	yearWords     = "year season"
	indexWords    = "rank place position week round season year month day hour episode game level tier floor room item"
	personWords   = "name employee customer client rep salesperson manager owner author person player driver winner candidate assignee agent supplier vendor seller buyer by"
	placeWords    = "city country location venue region site address state place office town"
	kindWords     = "product item category type role title position kind class model job"
	partyWords    = "from to origin destination source sender recipient departure arrival home away buyer seller payer payee"

	// A mention of one of these is of the thing, however many rows name it.
	entityWords = "customer client region product country city department supplier vendor category employee team store rep state brand"

	// These are never counted by a Quantity column.
	eventWords = "row record entry line order invoice transaction payment shipment ticket expense booking"

	// A column's name may be said without these.
	idleWords = "unit order invoice transaction product item total annual sold in usd eur gbp $ € £"
)

// aliases are verbs that name a column.
var aliases = map[string]string{
	"earn": "salary wage pay", "earning": "salary wage pay", "earned": "salary wage pay", "cost": "price", "priced": "price",
	"weigh": "weight", "aged": "age", "hired": "hire", "rated": "rating", "scored": "score",
}

// idleVerbs add nothing to a question, in a table whose name or columns have one of these words.
var idleVerbs = map[string]string{
	"sold sell sells ordered bought buy": "sale order revenue sold",
	"placed place":                       "order",
	"issued":                             "invoice",
	"work works worked logged":           "employee salary department staff hour",
	"spent spend":                        "expense spend",
}
