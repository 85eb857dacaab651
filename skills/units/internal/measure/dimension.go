package measure

import (
	"fmt"
	"slices"
	"strings"
)

// bases are the base dimensions. Those from firstKind on only tell apart quantities that SI gives
// one dimension, such as the gray and the sievert.
var bases = [...]string{
	"length", "mass", "time", "current", "temperature", "amount", "luminous", "information", "solid", "apparent", "reactive",
	"activity", "charge", "osmotic", "drop", "dose", "tablet",
	"turn", "decay", "absorbed", "equivalent",
}

const (
	time      = 2
	firstKind = 17
	turn      = firstKind
)

// A dimension holds the power of each base.
type dimension [len(bases)]int

func (d dimension) plus(other dimension, power int) dimension {
	for i := range d {
		d[i] += other[i] * power
	}
	return d
}

// physical leaves out the kinds.
func (d dimension) physical() dimension {
	clear(d[firstKind:])
	return d
}

// quantityNames pairs the names of quantities with a definition of each.
const quantityNames = "a pure number=1,length=m,area=m^2,volume=L,mass=g,time=s,temperature=K,speed=mph,acceleration=gn,force=N," +
	"pressure=Pa,energy=J,power=W,angle=rev,frequency=Hz,rate=s^-1,density or mass concentration=g L^-1,volume flow=cfm," +
	"mass flow=g s^-1,electric current=A,electric charge=C,voltage=V,resistance=Ω,conductance=S,capacitance=F,inductance=H," +
	"magnetic flux density=T,apparent power=VA,reactive power=var,luminous intensity=cd,luminous flux=lm,illuminance=lx," +
	"absorbed dose=Gy,equivalent dose=Sv,radioactivity=Bq,radiation exposure=R,amount of substance=mol,molar concentration=M," +
	"catalytic activity=kat,biological activity=IU,chemical equivalents=Eq,osmoles=Osm,dynamic viscosity=P,kinematic viscosity=St," +
	"information=bit,data rate=bps,solid angle=sr"

func (d dimension) String() string {
	for pair := range strings.SplitSeq(quantityNames, ",") {
		if name, definition, _ := strings.Cut(pair, "="); d == dimensionOf(definition) {
			return name
		}
	}
	var parts []string
	for i, power := range d {
		if power == 1 {
			parts = append(parts, bases[i])
		} else if power != 0 {
			parts = append(parts, fmt.Sprintf("%s^%d", bases[i], power))
		}
	}
	return strings.Join(parts, "·")
}

func dimensionOf(definition string) dimension { return known().define(definition).dim }

// isOneOf reports whether d is the dimension of any of the definitions.
func (d dimension) isOneOf(definitions ...string) bool {
	return slices.ContainsFunc(definitions, func(definition string) bool { return d == dimensionOf(definition) })
}
