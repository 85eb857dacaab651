package table_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/table"
)

const orders = `Order ID,Date,Customer,Region,Product,Quantity,Unit Price,Amount,Status
1001,2024-01-05,Acme Ltd,North,Widget,10,2.50,25.00,Paid
1002,2024-01-19,Borel,South,Gadget,3,400.00,"1,200.00",Paid
1003,2024-02-02,Cato,North,Gadget,2,400.00,800.00,Open
1004,2024-02-14,Acme Ltd,West,Widget,100,2.50,250.00,Cancelled
1005,2024-03-01,Dunn,North,Sprocket,20,35.00,700.00,Paid
1006,2024-03-15,Acme Ltd,South,Sprocket,4,35.00,140.00,Open
1007,2024-03-28,Cato,West,Widget,40,2.50,100.00,Paid
1008,2024-04-03,Borel,North,Widget,8,2.50,20.00,Paid
Total,,,,,187,,"3,235.00",
`

var tables = map[string]string{
	"orders.csv": orders,
	"staff.csv": `Staff list

Name;Department;Manager;Salary;Hire Date;City;Remote;Email
Alice Wong;Engineering;Dan Roe;95.000,00 €;14.03.2019;Berlin;yes;alice@example.org
Bob Stein;Sales;Eve Marsh;52.000,00 €;01.07.2021;Paris;no;
Cara Diaz;Engineering;Alice Wong;81.500,00 €;23.01.2022;Berlin;yes;cara@example.org
Dan Roe;Management;;140.000,00 €;02.02.2015;London;no;dan@example.org
Eve Marsh;Sales;Dan Roe;74.000,00 €;30.09.2018;Paris;no;eve@example.org
`,
	"inventory.csv": `SKU,Product,Category,Price,Stock,Reorder Level,Weight (kg),Discount
A-1,Desk,Furniture,$250.00,4,5,30,10%
A-2,Chair,Furniture,$85.50,40,10,7,0%
B-1,Lamp,Lighting,$19.99,0,8,1.5,25%
B-2,Bulb,Lighting,$2.49,500,100,0.1,5%
C-1,Monitor,Electronics,$250.00,12,4,5,15%
`,
	"shipments.csv": `Shipment,Origin,Destination,Date,Cost,Currency,Priority
S1,Rome,Paris,2023-03-02,100,EUR,1
S2,Paris,Oslo,2024-03-30,900,NOK,3
S3,Rome,Lyon,2024-03-11,120,EUR,2
S4,Oslo,Paris,2024-01-09,80,EUR,3
`,
	"accounts.csv": "Month,Account,Balance,Interest Rate,Budget (millions)\nJan,Main,10,2%,4\nFeb,Main,20,2%,5\nFeb,Spare,5,1%,6\n",
	"players.csv":  "Name,Club,Age,Joined Date\nAda,Rovers,35,2020-01-15\nBen,Rovers,33,2021-01-15\nCal,United,20,2023-01-15\n",
	"quarters.csv": "Year,Quarter,Revenue\n2023,Q1,5\n2023,Q2,7\n2024,Q1,4\n",
	"bank.csv":     "Ref,Payee,Amount\n1,Rent,-900\n2,Shop,-50\n2,Shop,-50\n",
	"people.csv":   "Name,Age,City,State,Zip,End Date\nAnn,34,Albany,NY,12207,\nBo,71,Austin,Texas,73301,2024-01-31\nCy,45,Albany,New York,12208,\nDi,20,Dallas,TX,75001,\n",
	"ledger.csv":   "Payee,Type,Amount,Status\nAcme,Debit,40,Overdue\nAcme Ltd.,Credit,10,Unpaid\nBorel,Debit,5,Void\nCato,Debit,7,Paid\n",
	"plans.csv":    "Service,Cost,Billing\nVideo,15,per month\nPost,139,per year\nMusic,12,per month\n",
	"ads.csv":      "Campaign,Clicks,Spend,CPC,Bounce Rate,Visitors\nSpring,2000,1000,0.50,20,900\nSummer,400,600,1.50,60,300\nBrand,900,900,1.00,35,100\n",
	"air.csv":      "Country,Emissions,Humidity,Meter Reading\nWorld,370,60,1\nChina,119,-999,2\nIndia,30,70,3\n",
	"marks.csv":    "Student,Score,Out Of,Hours\nAnn,18,20,7.30\nBo,60,100,7.45\n",
	"books.csv":    "Title,Price,Copies Sold\nDune,9,200\nEmma,0,90\n",
	"labs.csv":     "Patient,Test,Result\nAda,Glucose,5.4\nAda,Sodium,140\nUnknown,Glucose,7\n",
	"guests.csv":   "Guest,Party Size\nMay,2\nRaj,4\n",
	"sales.csv":    "Region,Grade,Amount\nNorth,A,5\nnorth ,A+,7\nNorth East,B,1\nSouth,A,\nWest,B,9\n",
}

// noModels leaves the reading to code.
type noModels struct{}

func (noModels) Fill(context.Context, skills.Role, skills.Question) (skills.Answer, error) {
	return skills.Answer{}, errors.New("no model")
}
func (noModels) Compare(context.Context, []string, []string) ([][]float64, error) { return nil, nil }
func (noModels) Readers() []skills.Role                                           { return []skills.Role{skills.Planner} }
func (noModels) HasVote(context.Context, skills.Role, skills.ReadingKind) bool    { return false }

// readAlone returns code's answer, and whatever would keep a second reader from verifying it.
func readAlone(ctx context.Context, name, text, question string) (outcome skills.Outcome, gaps []string, err error) {
	skill, _ := table.Skill().For(skills.Task{
		Input: question, Fast: true, Now: time.Date(2024, 4, 10, 0, 0, 0, 0, time.UTC),
		Documents: []skills.Document{{Name: name, Data: []byte(text)}},
	})
	p, err := skill.Reading.Read(ctx, noModels{})
	if err != nil {
		return outcome, nil, err
	}
	outcome, err = skill.Execute(ctx, p.Args)
	return outcome, append(p.Gaps, outcome.Gaps...), err
}

func TestPlainQuestionsAreReadInFull(t *testing.T) {
	for name, questions := range map[string]map[string]string{
		"orders.csv": {
			"What is the total amount for region North?":                          `1545`,
			"Sum of Amount where Region = North and Status = Paid":                `745`,
			"What is the total amount excluding cancelled orders?":                `2985`,
			"total amount by region":                                              `{"North":1545,"South":1340,"West":350}`,
			"Total amount in March 2024":                                          `940`,
			"What was the total amount last month?":                               `940`,
			"What is the total amount from January to February?":                  `2275`,
			"What is the average quantity per order?":                             `23.375`,
			"total amount for all but North":                                      `1690`,
			"What is the median amount?":                                          `195`,
			"highest amount in North or West":                                     `800`,
			"How many orders are there?":                                          `8`,
			"How many orders aren't paid?":                                        `3`,
			"How many orders are neither paid nor open?":                          `1`,
			"How many orders over $500?":                                          `3`,
			"how many orders had a quantity of at least 20":                       `3`,
			"How many orders were placed before 2024-02-14?":                      `3`,
			"How many orders in Q1 2024?":                                         `7`,
			"How many orders from Acme?":                                          `3`,
			"How many different customers are there?":                             `4`,
			"What is the status of order 1003?":                                   `"Open"`,
			"List the customers in the West region":                               `["Acme Ltd","Cato"]`,
			"Which customer has the most orders?":                                 `"Acme Ltd"`,
			"Which region has the highest total amount?":                          `"North"`,
			"Which month had the highest total amount?":                           `"2024-01"`,
			"Which has the higher total amount, South or West?":                   `"South"`,
			"What is the most common product?":                                    `"Widget"`,
			"What is the date of the order with the highest amount?":              `"2024-01-19"`,
			"When was the first order?":                                           `"2024-01-05"`,
			"When was the latest order?":                                          `"2024-04-03"`,
			"What is the amount of the last order before March?":                  `250`,
			"What is the difference in amount between order 1003 and order 1002?": `400`,
			"How many more orders does North have than South?":                    `2`,
			"What percentage of orders are paid?":                                 `62.5`,
		},
		"staff.csv": {
			"Who has the highest salary?":                     `"Dan Roe"`,
			"Who earns more, Bob Stein or Cara Diaz?":         `"Cara Diaz"`,
			"Who is the manager of Alice Wong?":               `"Dan Roe"`,
			"What is Bob Stein's salary?":                     `52000`,
			"Who was hired first?":                            `"Dan Roe"`,
			"How many employees were hired after 2020?":       `2`,
			"How many employees are not remote?":              `3`,
			"How many employees have no email?":               `1`,
			"How many people earn over 80k?":                  `3`,
			"Which department has the lowest average salary?": `"Sales"`,
		},
		"inventory.csv": {
			"What is the cheapest product?":                     `"Bulb"`,
			"Which product comes after Lamp?":                   `"Bulb"`,
			"Which product is listed before Lamp?":              `"Chair"`,
			"How many products weigh more than 5 kg?":           `2`,
			"How many products have a discount over 10%?":       `2`,
			"How many products have stock below reorder level?": `2`,
			"How much more does the Desk cost than the Chair?":  `164.5`,
		},
		"shipments.csv": {"How many shipments to Paris?": `2`, "Total cost in EUR": `300`},
		"accounts.csv":  {"total balance in Feb": `25`},
		"sales.csv":     {"total sales for grade A+": `7`},
		"people.csv":    {"Who has the highest age?": `"Bo"`, "Which city has the highest average age?": `"Austin"`},
		"ledger.csv":    {"total amount for Credit": `10`, "How many rows have status Unpaid?": `1`},
		"plans.csv":     {"total cost where Billing is per month": `27`},
		"ads.csv":       {"total spend": `2500`, "average clicks": `1100`},
		"air.csv":       {"total emissions for China and India": `149`},
	} {
		for question, want := range questions {
			got, gaps, err := readAlone(t.Context(), name, tables[name], question)
			if err != nil || len(gaps) > 0 || !jsonobj.Equal(got.Value, json.RawMessage(want)) || !got.Checks[0].Passed {
				t.Errorf("%s gives %s, %q, %v; want %s", question, got.Value, gaps, err, want)
			}
		}
	}
}

func TestMurkyQuestionsSayWhy(t *testing.T) {
	for name, questions := range map[string]map[string]string{
		"orders.csv": {
			"Which region has the highest amount?":             "may also mean",
			"How many widgets are there?":                      "may also mean",
			"total amount of unpaid orders":                    `does not account for "unpaid"`,
			"What is the total amount of my orders?":           `does not account for "my"`,
			"What is the total unit price?":                    "without regard to the quantities",
			"Which customers have Widget and Gadget?":          "applied to each row",
			"How many customers have not paid?":                "applied to each row",
			"How many regions have a total amount over 1000?":  "applied to each row",
			"Total amount for North? And for West?":            "one at a time",
			"Total amount in December and January 2024":        "taken to be in 2024",
			"What is the average total amount?":                "not of a form",
			"What is the average amount per customer?":         "one figure for each",
			"Which region has the fewest cancelled orders?":    "were not ranked",
			"How many orders before 02/03/2024?":               "set a locale",
			"How many orders with amount between 100 and 750?": "both ends",
			"How many orders are not paid and open?":           "rules out",
		},
		"staff.csv": {
			"Who has the second highest salary?":         "second",
			"What is the salary of Cara Diaz's manager?": "not of a form",
			"What is the salary of manager Alice Wong?":  "another column",
			"Which manager has the highest salary?":      "own",
			"How many managers are in Berlin?":           "what is to be counted",
			"Who works for Bob Stein?":                   `account for "works"`,
			"Which managers are in Berlin?":              "own",
			"How much does Bob Stein earn per month?":    "one figure for each",
			"Which city has the most employees?":         "2 values tie",
		},
		"inventory.csv": {
			"What is the most expensive product?":         "2 values tie",
			"How many products have a discount over 0.1?": "different units",
			"What is the price of 3 chairs?":              `account for "3"`,
			"What is the percentage discount of Lamp?":    "a share of all",
		},
		"shipments.csv": {
			"What is the total cost?":                  "differ in Currency",
			"How many shipments from Lyon?":            "another column",
			"How many shipments in March?":             "has no year",
			"Which shipment has the highest priority?": "rank high",
			"Which shipment was last?":                 "may also mean",
		},
		"accounts.csv": {"total balance": "level at that time", "total interest rate": "no total", "What is the budget of Spare?": "not scaled"},
		"players.csv": {
			"Which club is oldest?": "of its own", "What is the newest club?": "of its own", "How old is United?": "that of its Club",
			"What is the joined date of United?": "that of its Club",
		},
		"people.csv": {
			"which city has the highest age": "that of its City", "What is the average zip?": "labels", "total zip": "no total",
			"How many people are in NY?": `"New York"`, "How many people are in Texas?": `"TX"`, "How many people are there?": "End Date",
		},
		"ledger.csv": {
			"total amount": "Debit and Credit", "total amount for Debit": "Void", "How many rows are unpaid?": `cover "Overdue"`,
			"How many different payees are there?": `"Acme Ltd."`,
		},
		"plans.csv":    {"What is the cheapest service?": "per month and per year"},
		"ads.csv":      {"average CPC": "whatever its Clicks", "total CPC": "no total", "average bounce rate": "whatever its Visitors"},
		"air.csv":      {"Which country has the highest emissions?": "row for World", "lowest humidity": "-999", "total meter reading": "no total"},
		"marks.csv":    {"Which student has the highest score?": "differ in Out Of", "total hours": "two units of time"},
		"books.csv":    {"How many books were sold?": "total Copies Sold", "average price": "0 in Price"},
		"labs.csv":     {"average result": "differ in Test", "How many different patients are there?": "for one Patient"},
		"guests.csv":   {"How many guests are there?": "total Party Size"},
		"quarters.csv": {"Which quarter had the highest total revenue?": "other years"},
		"bank.csv":     {"What is the largest amount?": "mostly negative", "total amount": "there twice"},
		"sales.csv":    {"total amount for North": `"North East"`, "total amount": "no figure in Amount"},
	} {
		for question, want := range questions {
			if got, gaps, err := readAlone(t.Context(), name, tables[name], question); !strings.Contains(strings.Join(gaps, "\n"), want) {
				t.Errorf("%s gives %s, %q, %v; want a gap that says %q", question, got.Value, gaps, err, want)
			}
		}
	}
}

func TestAPartOfACellThatIsAlsoAMonthIsDoubted(t *testing.T) {
	_, gaps, err := readAlone(t.Context(), "pets.csv", "Name,Age\nJune Bug,3\nRex,5\n", "What is the age of June?")
	if err != nil || !strings.Contains(strings.Join(gaps, "\n"), "may be a value of Name") {
		t.Errorf("got %q, %v", gaps, err)
	}
}
