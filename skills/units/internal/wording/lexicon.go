package wording

import "strings"

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

// Words by what they do to a conversion.
var (
	// verbs ask for a conversion outright.
	verbs = setOf("convert express conversion converted converting expressed")

	// hazards may make the amount wanted another than the amount stated, or the unit another than the table's.
	hazards = setOf(`each every per apiece both all pair pairs couple several few some another other others extra additional spare same identical again also too off
		more less fewer than most least plus minus times sum add added adding subtract subtracted multiply multiplied divide divided
		split share shared total altogether combined together remaining remain remains left rest leftover except excluding including
		without not no never isn't don't doesn't wasn't can't cannot nor or but instead actually wrong mistake typo meant ignore
		negative below sub-zero subzero square squared cube cubed cubic root inverse reciprocal opposite log logarithm doubled tripled
		halved halves thirds quarters third fourth fifth tenth tenths hundredth hundredths thousandth thousandths tens hundreds thousands
		millions billions dozens fraction fractions round rounded rounding nearest whole full significant figures digits decimal decimals
		notation hex hexadecimal binary octal words table list steps explain why poem translate script code function formula
		daily hourly weekly monthly yearly annual annually nightly bid tid qid rms peak
		cost costs price pay pays paid earn earns worth sterling money dollars euros
		working work business school waking shift lunar sidereal martian mars moon jupiter venus dog cat
		troy gold silver platinum palladium precious bullion apothecary dry heaped heaping scant survey nautical sea naval ship flight imperial metric customary
		us usa uk american america british britain england australia australian canada canadian ireland japan china india sweden norway
		roman ancient medieval old french german dutch gauge absolute atmospheric vacuum normal
		if unless suppose pretend define defined means were then after before until ago later next last previous`)

	// everyday words are also the names of units, and mean nothing of the kind unless a number counts them.
	everyday = setOf("dose drop bar rod chain tablet tab pill capsule unit point turn hand particle atom molecule cycle beat stone grain " +
		"barn barrel equivalent molar second rotation decay atmosphere gray mole breath")

	// factorNames mark an amount as a factor to convert with.
	factorNames = setOf("density molar molecular mw concentration strength stock factor patient child infant adult person bodyweight " +
		"tubing atmospheric barometric ambient hc")

	// aroundFactor are the words that only introduce or name a factor.
	aroundFactor = setOf(`, : = and with using use at for given assuming assume if where when take taking that a an the its of is has who
		weighing weighs weight mass body pressure drop drip set note since as here valence valency specific gravity power weighting quality radiation`)

	// quantityNames say what is measured, and so can stand beside an amount without changing it.
	quantityNames = setOf(`length height width depth thickness distance altitude elevation area volume capacity mass weight time duration
		speed velocity pace acceleration force pressure stress energy power torque temperature frequency density flow rate dose
		current voltage resistance charge angle size value amount equivalent concentration viscosity wavelength tall long wide high deep heavy`)

	// furtherNames also say what is measured, in "a ... of", but a bare request with one may be a question of fact.
	furtherNames = setOf(`load strain modulus strength moment inertia conductivity resistivity capacitance inductance impedance
		intensity irradiance luminance illuminance flux field activity exposure clearance osmolality osmolarity level reading dosage
		constant coefficient tension enthalpy entropy heat output input consumption economy efficiency mileage bandwidth throughput
		period interval delay span range gap radius diameter circumference perimeter thrust momentum impulse head vacuum fever quantity
		measurement limit maximum minimum rating stiffness`)

	// partOfName ends a name that has "of" in it: "moment of inertia".
	partOfName = setOf("inertia area elasticity resilience vaporisation vaporization fusion combustion light sound")

	// sameQuantity maps a way of stating an amount to the noun that asks for it.
	sameQuantity = map[string]string{
		"weighs": "weight", "weigh": "weight", "weighed": "weight", "tall": "height", "high": "height", "long": "length", "wide": "width", "deep": "depth",
	}

	// changes name a difference of temperature.
	changes = setOf("difference change rise increase decrease drop fall gain interval swing delta δt differential")

	// onScale are all the words that may stand round a temperature that is sure to be no difference.
	onScale = setOf(`temperature temp oven preheat preheated bake roast cook body fever room outside outdoors inside weather forecast today tomorrow
		tonight now currently water boils boiling freezes freezing melts melting point thermometer thermostat reads shows says set recipe calls
		fridge freezer pool air ambient surface core engine coolant oil furnace kiln storage store operating patient child baby son daughter
		hot cold warm liquid nitrogen sun star cpu has have am are was will be at on here there`)

	// glue is the words of a request that carry no content.
	glue = setOf(`Q U G , : = ~ a an the of for to into in as is are what how many much that this it its i we you me my our his her their
		please pls can could would will do does need want like know tell give show help convert express converted expressed conversion
		change turn put write state find calculate compute about approximately roughly around exactly equal equals equivalent there be
		make makes up hi hello hey thanks thank ok okay so quick question and units number terms out`)

	// stating verbs make a sentence a statement.
	stating = setOf("is are was am has have had reads shows says weighs weigh weighed measures holds boils melts freezes = :")

	// subjects open a statement.
	subjects = setOf("a an the this that my our your his her their its it i we he she they Q preheat bake roast")

	endsClause = setOf(", : - so")
	joiners    = setOf("and while as with which that because")

	waves = setOf("photon photons wavelength wavenumber wavenumbers period")
)

func namesQuantity(w string) bool { return quantityNames[w] || furtherNames[w] || changes[w] }
