package when

import (
	"maps"
	"strings"
	"sync"
)

// An abbreviation is a fixed offset from UTC.
type abbreviation struct {
	minutes int
	area    string // where it is used
	others  string // what else it stands for
	region  string // the locale in which it needs no explaining
}

var abbreviations = map[string]abbreviation{
	"utc": {}, "gmt": {area: "Europe/London"}, "zulu": {},
	"est": {minutes: -300, area: "America/New_York"}, "edt": {minutes: -240, area: "America/New_York"},
	"cst": {-360, "America/Chicago", "China and Cuba", "US"}, "cdt": {minutes: -300, area: "America/Chicago"},
	"mst": {minutes: -420, area: "America/Denver"}, "mdt": {minutes: -360, area: "America/Denver"},
	"pst": {minutes: -480, area: "America/Los_Angeles"}, "pdt": {minutes: -420, area: "America/Los_Angeles"},
	"akst": {minutes: -540, area: "America/Anchorage"}, "akdt": {minutes: -480, area: "America/Anchorage"},
	"hst": {minutes: -600}, "brt": {minutes: -180},
	"ast": {-240, "America/Halifax", "Arabia", "CA"}, "adt": {minutes: -180, area: "America/Halifax"},
	"bst": {60, "Europe/London", "Bangladesh", "GB"},
	"cet": {minutes: 60, area: "Europe/Paris"}, "cest": {minutes: 120, area: "Europe/Paris"},
	"eet": {minutes: 120, area: "Europe/Athens"}, "eest": {minutes: 180, area: "Europe/Athens"},
	"msk": {minutes: 180}, "sast": {minutes: 120}, "pkt": {minutes: 300},
	"gst": {240, "Asia/Dubai", "South Georgia", "AE"},
	"ist": {330, "Asia/Kolkata", "Ireland and Israel", "IN"},
	"sgt": {minutes: 480}, "hkt": {minutes: 480}, "jst": {minutes: 540}, "kst": {minutes: 540}, "awst": {minutes: 480},
	"acst": {minutes: 570, area: "Australia/Adelaide"}, "acdt": {minutes: 630, area: "Australia/Adelaide"},
	"aest": {minutes: 600, area: "Australia/Sydney"}, "aedt": {minutes: 660, area: "Australia/Sydney"},
	"nzst": {minutes: 720, area: "Pacific/Auckland"}, "nzdt": {minutes: 780, area: "Pacific/Auckland"},
}

var spelledZones = map[string]string{
	"eastern standard": "est", "eastern daylight": "edt", "central standard": "cst", "central daylight": "cdt",
	"mountain standard": "mst", "mountain daylight": "mdt", "pacific standard": "pst", "pacific daylight": "pdt",
	"greenwich mean": "gmt", "coordinated universal": "utc", "british summer": "bst", "central european": "cet",
	"central european summer": "cest", "india standard": "ist", "indian standard": "ist", "japan standard": "jst",
}

// regions are names that may follow a time with no "time" after them.
var regions = map[string]string{
	"et": "America/New_York", "eastern": "America/New_York", "ct": "America/Chicago", "central": "America/Chicago",
	"mt": "America/Denver", "mountain": "America/Denver", "pt": "America/Los_Angeles", "pacific": "America/Los_Angeles",
}

// sharedNames also name places in other zones.
const sharedNames = ",north,south,west,washington,san jose,portland,birmingham,cordoba,georgia,victoria,texas,florida,spain,portugal," +
	"norfolk,jersey,chatham,stanley,midway,wake,st johns,merida,la paz,"

// places are those that the IANA database does not list under their own name.
var places = sync.OnceValue(func() map[string]string {
	byName := maps.Clone(regions)
	for zone, names := range map[string]string{
		"America/New_York":    "nyc,ny,new york city,boston,washington,washington dc,dc,miami,atlanta,philadelphia,orlando,florida,us eastern",
		"America/Chicago":     "dallas,houston,austin,minneapolis,new orleans,nashville,texas,us central",
		"America/Denver":      "salt lake city,colorado,utah",
		"America/Los_Angeles": "la,sf,san francisco,seattle,san diego,san jose,las vegas,portland,california,us pacific",
		"America/Toronto":     "ottawa,montreal", "America/Edmonton": "calgary", "America/Phoenix": "arizona",
		"America/Sao_Paulo": "rio,rio de janeiro,brasilia", "America/Argentina/Buenos_Aires": "argentina,buenos aires",
		"America/Bogota": "colombia", "America/Lima": "peru", "Pacific/Honolulu": "hawaii",
		"Europe/London": "uk,united kingdom,britain,england,scotland,wales,manchester,edinburgh,glasgow,birmingham",
		"Europe/Dublin": "ireland", "Europe/Paris": "france,lyon,marseille", "Europe/Berlin": "germany,munich,frankfurt,hamburg,cologne",
		"Europe/Rome": "italy,milan,naples,venice", "Europe/Madrid": "spain,barcelona,seville", "Europe/Lisbon": "portugal,porto",
		"Europe/Amsterdam": "netherlands,rotterdam", "Europe/Brussels": "belgium", "Europe/Zurich": "switzerland,geneva,bern",
		"Europe/Vienna": "austria", "Europe/Warsaw": "poland,krakow", "Europe/Stockholm": "sweden", "Europe/Oslo": "norway",
		"Europe/Copenhagen": "denmark", "Europe/Helsinki": "finland", "Europe/Athens": "greece", "Europe/Istanbul": "turkey,ankara",
		"Europe/Kyiv": "ukraine", "Atlantic/Reykjavik": "iceland", "Africa/Cairo": "egypt", "Africa/Lagos": "nigeria,abuja",
		"Africa/Nairobi": "kenya", "Africa/Johannesburg": "south africa,cape town", "Asia/Dubai": "uae,abu dhabi",
		"Asia/Qatar": "doha", "Asia/Riyadh": "saudi arabia", "Asia/Jerusalem": "israel,tel aviv", "Asia/Tehran": "iran",
		"Asia/Karachi": "pakistan,islamabad,lahore", "Asia/Kathmandu": "nepal", "Asia/Dhaka": "bangladesh",
		"Asia/Kolkata": "india,delhi,new delhi,mumbai,bangalore,bengaluru,chennai,hyderabad,pune",
		"Asia/Bangkok": "thailand", "Asia/Ho_Chi_Minh": "vietnam,hanoi,ho chi minh city", "Asia/Manila": "philippines",
		"Asia/Kuala_Lumpur": "malaysia", "Asia/Shanghai": "china,beijing,shenzhen,guangzhou", "Asia/Taipei": "taiwan",
		"Asia/Tokyo": "japan,osaka,kyoto", "Asia/Seoul": "korea,south korea", "Asia/Tbilisi": "georgia",
		"Pacific/Auckland": "new zealand,wellington,christchurch",
	} {
		for name := range strings.SplitSeq(names, ",") {
			byName[name] = zone
		}
	}
	return byName
})
