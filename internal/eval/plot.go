package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// The frame of the plot, in the units of its viewBox.
const (
	plotLeft, plotRight = 52.0, 616.0
	plotTop, plotBottom = 16.0, 296.0

	labelWidth, labelHeight = 130.0, 17.0
)

// A plot sets each mode's accuracy against its model seconds a case.
type plot struct {
	Left, Right, Top, Bottom float64
	Across, Up               []tick
	Points                   []point
}

type tick struct {
	At    float64
	Label string
}

type point struct {
	Colour          int
	Label, Detail   string
	X, Y, Low, High float64
	LabelY          float64
	LabelOnLeft     bool
}

func plotOf(modes []Measures) plot {
	p := plot{Left: plotLeft, Right: plotRight, Top: plotTop, Bottom: plotBottom}
	cost := func(m Measures) float64 { return m.Seconds / float64(m.Cases) }
	most := 0.0
	for _, m := range modes {
		most = max(most, cost(m))
	}
	step := roundStep(cmp.Or(most, 1) / 5)
	steps := math.Floor(cmp.Or(most, 1)/step) + 1
	x := func(cost float64) float64 { return math.Round(plotLeft + cost/(step*steps)*(plotRight-plotLeft)) }
	y := func(share float64) float64 { return math.Round(plotBottom - share*(plotBottom-plotTop)) }
	for i := 0.0; i <= steps; i++ {
		p.Across = append(p.Across, tick{x(i * step), fmt.Sprintf("%.4g", i*step)})
	}
	for share := 0.0; share <= 1; share += 0.25 {
		p.Up = append(p.Up, tick{y(share), percent(&share)})
	}
	for i, m := range modes {
		p.Points = append(p.Points, point{
			Colour: i % colours, Label: fmt.Sprint(m.Mode, " ", percent(m.Accuracy)),
			Detail: fmt.Sprintf("%s: %s right, %s model seconds a case", m.Mode, outOf(m.Right, m.Cases), seconds(new(cost(m)))),
			X:      x(cost(m)), Y: y(*m.Accuracy), Low: y(m.Interval[0]), High: y(m.Interval[1]),
		})
	}
	placeLabels(p.Points)
	return p
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that reaches size.
func roundStep(size float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(size)))
	for _, times := range []float64{1, 2, 5} {
		if times*power >= size {
			return times * power
		}
	}
	return 10 * power
}

// placeLabels works upwards, and lifts a label clear of those near it. Where they would leave the plot, all come down.
func placeLabels(points []point) {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(b.Y, a.Y) })
	start := func(p point) float64 {
		if p.LabelOnLeft {
			return p.X - labelWidth
		}
		return p.X
	}
	highest := plotTop
	for i := range points {
		p := &points[i]
		p.LabelY, p.LabelOnLeft = min(p.Y, plotBottom-labelHeight/2), p.X+labelWidth > plotRight
		for _, placed := range points[:i] {
			if math.Abs(start(placed)-start(*p)) < labelWidth {
				p.LabelY = min(p.LabelY, placed.LabelY-labelHeight)
			}
		}
		highest = min(highest, p.LabelY)
	}
	for i := range points {
		points[i].LabelY += plotTop - highest
	}
}
