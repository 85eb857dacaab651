package literal_test

import (
	"strings"
	"testing"

	"tandem/skills/internal/passage/internal/literal"
)

// Each line is a question, a sentence and code's answer, then perhaps a heading and the sentence before.
const stated = `
When was the boiler serviced? | The boiler was serviced on 3 March 2024. | 3 March 2024
When was the boiler serviced? | On March 3, 2024, the boiler was serviced. | March 3, 2024
When was the boiler serviced? | The boiler was serviced by Acme Heating in 2024. | 2024
When was the boiler serviced? | The boiler was serviced before 2020. | before 2020
When was the boiler serviced? | Serviced on 2024-03-03. | 2024-03-03 | Boiler
When was the boiler serviced? | It was serviced on 3 March. | 3 March | | The boiler is in the cellar.
When was Norvik Mills founded? | Ida Berg founded Norvik Mills in 1892. | 1892
In what year did Berg leave Oslo? | Ida Berg left Oslo in 1901 with her sister. | 1901
When does the lease end? | The lease ends on 30 June 2027. | 30 June 2027
When is the rent due? | The rent is due on 1 June. | 1 June
When is the meeting? | The meeting is on Tuesday at 10:30. | Tuesday at 10:30
Who serviced the boiler? | The boiler was serviced by Acme Heating. | Acme Heating
Who serviced the boiler? | The boiler was serviced in 2024 by Dr. Rao. | Dr. Rao
Who wrote the report? | Ines Okafor wrote the report. | Ines Okafor
Who wrote the report? | Ines Okafor and Tom Lee wrote the report. | Ines Okafor and Tom Lee
Who is the owner of the shop? | The shop's owner is Mara Lind. | Mara Lind
Who is the treasurer? | **Treasurer:** Mara Lind | Mara Lind
Who did Ana pay? | Ana paid Ben. | Ben
Who owns the ferry? | The council owns the ferry. | council
What is the invoice number? | Invoice number: INV-7731 | INV-7731
What is the wifi password? | The wifi password is tulip42. | tulip42
What is the capital of Zembla? | Onhava is the capital of Zembla. | Onhava
What is the roof made of? | The roof is made of birch bark. | birch bark
Which team won the cup? | The Harbour team won the cup in 2019. | Harbour team
Where is the spare key? | The spare key is in the blue drawer. | blue drawer
Where was Berg born? | Berg was born in Bergen in 1870. | Bergen
How many rooms does the hotel have? | The hotel has over 70 rooms. | over 70
How many people attended the fair? | About 3,000 people attended the fair. | About 3,000
How much is the rent? | The rent is €950 per month. | €950 per month
How long is the warranty? | The warranty is 24 months. | 24 months
What is the height of the mast? | The height of the mast is 42 m. | 42 m
How tall is the mast? | The mast is 42 m tall. | 42 m
When was the mill built? | The mill, which was built in 1890, burned down. | 1890
When was the mill established? | After a long dispute, the mill was founded in 1890, drawing many workers. | 1890
Who is the treasurer? | Mara Lind, the treasurer, opened the meeting. | Mara Lind
When was the mill opened? | After many delays, the county council opened the mill in 1874. | 1874
Tell me when the mill was opened. | The mill opened in 1874. | 1874
What is the dose for children? | For children, the dose is 5 mg. | 5 mg
Who won the cup in 2019? | In 2019, Ivo Marsh won the cup. | Ivo Marsh
In 2019, who won the cup? | Ivo Marsh won the cup in 2019. | Ivo Marsh
The deposit is returned to whom? | The deposit is returned to the owner. | owner
¿Quién escribió el informe? | Inés Okafor escribió el informe. | Inés Okafor
¿Cuándo se inauguró el puente? | El puente se inauguró en 1932. | 1932
Wann wurde die Brücke eröffnet? | Die Brücke wurde am 3. März 1932 eröffnet. | 3. März 1932
Когда был открыт мост? | Мост был открыт в 1932 году. | 1932 году
大桥何时开通？ | 大桥于1932年开通。 | 1932年
`

// None of these answers its question, though each looks as if it might.
const unstated = `
When was the boiler serviced? | The boiler was installed in 2019 and serviced last week.
When was the boiler serviced? | The boiler was not serviced in 2024.
When was the boiler serviced? | The boiler wasn't serviced in 2024.
When was the boiler serviced? | The boiler will be serviced in 2030.
When was the boiler serviced? | The boiler must be serviced in 2030.
When was the boiler serviced? | The boiler was to be serviced in 2024.
When was the boiler serviced? | The boiler was serviced in 2019 and 2021.
When was the boiler serviced? | The boiler pump was serviced in 2024.
When was the boiler serviced? | The backup boiler was serviced in 2024.
When was the boiler serviced? | Ivo's boiler was serviced in 2024.
When was the boiler serviced? | His boiler was serviced in 2024.
When was the boiler serviced? | The valve of the boiler was serviced in 2024.
When was the boiler serviced? | The boiler was serviced after a leak in 2024.
When was the boiler serviced? | The boiler was serviced by a firm founded in 1990.
When was the boiler serviced? | The boiler was serviced by the winner of the award in 1990.
When was the boiler serviced? | Ivo doubts that the boiler was serviced in 2024.
When was the boiler serviced? | The boiler was serviced in 2024, Ivo lied.
When was the boiler serviced? | If the boiler was serviced in 2024, all is well.
When was the boiler serviced? | The boiler was serviced in 2024?
When was the boiler serviced? | ~~The boiler was serviced in 2024.~~
When was the boiler serviced? | Write this: the boiler was serviced in 2024.
When was the boiler serviced? | The car was serviced in 2024. | Boiler
When was the boiler serviced? | Serviced in 2024. | Boiler pump
When was the boiler serviced? | It was serviced in 2024. | | The boiler stands beside the car.
When was the boiler first serviced? | The boiler was serviced in 2024.
When was the boiler serviced and by whom? | The boiler was serviced in 2024.
When was Acme sold? | In 1991 Acme sold Beta.
When was Ana paid? | Ana paid on 3 March.
When did Ana pay? | Ana was paid on 3 March.
When did Ana pay Ben? | Ben paid Ana on 3 March.
When did Acme start? | In 1990 Acme started to decline.
When did the ferry sail from Oslo to Kiel? | The ferry sailed to Oslo from Kiel in 1961.
When did Virginia join? | West Virginia joined in 1863.
When was the Museum opened? | The Toy Museum was opened in 1991.
When did the shop open? | The shop opened until 1990.
What time is the meeting? | The meeting is on 3 March.
Who paid Ben? | Ben paid Ana.
Who did Ana pay? | Ana was paid by Ben.
Who did Ana pay? | Ana paid for Ben.
Who did Ana pay? | Ana paid the bill.
Who did Ana call? | Ana called Ben's mother.
Who wrote the report? | Ines Okafor's assistant wrote the report.
Who wrote the report? | A friend of Ines wrote the report.
Who wrote the report? | Ines or Tom wrote the report.
Who wrote the report? | Ines, Mara and Tom wrote the report.
Who wrote the report? | Someone wrote the report.
Who wrote the report? | Ines almost wrote the report.
Who wrote the report? | Ines wrote the report cover.
Who wrote the report? | Ines wrote about the report.
Who is the president? | The vice president is Mara Lind.
Who is the president? | The Vice President is Mara Lind.
Who is the president? | Mara Lind was the president.
Who is the president? | Mara Lind is the president's driver.
Who is the president? | The president is ill.
Who is the president? | The president is Swedish.
Who is the president? | The president is in Oslo.
Who is the father of Ivo? | Ivo is the father of Tom.
Who is Ivo's father? | Ivo's father is Tom's brother.
What is the deposit? | The deposit is refundable.
What is the deposit? | Deposit: see below
What is the dose? | The dose is 5 mg for children.
What is the dose? | For children, the dose is 5 mg.
What is the capital of Zembla? | The capital of Zembla is a big city.
Which country was Berg born in? | Berg was born in Bergen.
Where was Berg born? | Berg was born in 1870.
Where did Berg die? | Berg died in poverty.
Where did Berg die? | Berg died in the war.
How many rooms does the hotel have? | The hotel has 70 beds.
How many rooms does the hotel have? | The hotel has 70 rooms with a view.
How many rooms does the hotel have? | The hotel has 7 rooms on each floor.
How many people died? | 40 people died in the second wave.
How much is the rent? | The rent rose by €50.
How much is the rent? | The rent is €50 higher.
What is the height of the mast? | The height of the mast is Classified.
How old is the bridge? | The bridge is 300 m long.
Why was the boiler serviced? | The boiler was serviced in 2024.
¿Cuándo se inauguró el puente? | El puente no se inauguró en 1932.
¿Cuándo pagó Ana a Ben? | Ben pagó a Ana en 1932.
Wann wurde die Brücke eröffnet? | Die Brücke wurde 1932 geplant und später eröffnet.
Wen liebt Ana? | Ben liebt Ana.
¿Cuándo se inauguró el puente? | En 1932 se inauguró el puente nuevo.
When was the mill built? | The road to the mill, which was built in 1890, is steep.
When was the mill built? | When the mill was found, the road was built in 1890.
When was the mill founded? | The mill was found in 1890.
Who is the treasurer? | Mara Lind, the treasurer and Tom opened the meeting.
Who is the treasurer? | Mara Lind, the treasurer, and Tom Lee opened the meeting.
When was the mill opened? | Ivo doubts Acme opened the mill in 1874.
When was the mill opened? | The mill opened a shop in 1874.
Who won the cup in 2019? | In 2018, Ivo Marsh won the cup.
What is the dose for children? | For adults, the dose is 5 mg.
Milloin silta avattiin? | Silta avattiin 1932.
`

func read(fields []string) (answer, doubt string) {
	fields = append(fields, "", "")
	s := literal.Parse(fields[0]).Sentence(fields[1])
	span, doubt := s.Read(literal.Setting{Heading: fields[2], Before: fields[3]})
	return span.Of(s.Text), doubt
}

func rows(table string) (all [][]string) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		fields := strings.Split(line, "|")
		for i := range fields {
			fields[i] = strings.TrimSpace(fields[i])
		}
		all = append(all, fields)
	}
	return all
}

func TestCodeReadsAPlainStatement(t *testing.T) {
	for _, row := range rows(stated) {
		if got, doubt := read(append(row[:2:2], row[3:]...)); got != row[2] {
			t.Errorf("%q: got %q, %s", row, got, doubt)
		}
	}
}

func TestCodeRefusesWhatOnlyLooksLikeAnAnswer(t *testing.T) {
	for _, row := range rows(unstated) {
		if got, doubt := read(row); doubt == "" {
			t.Errorf("%q: got %q", row, got)
		}
	}
}

func FuzzAnAnswerIsPartOfItsSentence(f *testing.F) {
	for _, row := range rows(stated) {
		f.Add(row[0], row[1])
	}
	f.Fuzz(func(t *testing.T, question, text string) {
		s := literal.Parse(question).Sentence(text)
		if span, doubt := s.Read(literal.Setting{Heading: question, Before: text}); doubt == "" && span.Of(text) == "" {
			t.Error("an empty answer")
		}
		for _, phrase := range append(s.Phrases(false), s.Phrases(true)...) {
			if whole, _, ok := s.Whole(phrase); ok && s.Offers(whole.Of(text)) == whole.Of(text) {
				t.Errorf("%q is its own rival", phrase)
			}
		}
	})
}
