// Package scene is a drawn figure: a list of shapes and labels that every writer replays, so a
// figure is laid out once and looks the same in every format.
//
// Lengths are in points (1/72 inch). The origin is the top left corner and y grows downwards.
package scene

import "image/color"

// Scene is a figure at its natural size. Items are painted in order, already clipped.
type Scene struct {
	Width, Height float64
	Items         []Item
}

// Item is a Path, Dots or Label.
type Item interface{ item() }

// Point is a position.
type Point struct{ X, Y float64 }

// Path is one or more polylines that share a paint. A colour with A == 0 is not painted.
type Path struct {
	Lines        [][]Point
	Closed       bool
	Fill, Stroke color.NRGBA
	LineWidth    float64
	Dashes       []float64
}

// Dots are filled circles of one size and colour.
type Dots struct {
	Centres []Point
	Radius  float64
	Fill    color.NRGBA
}

// Label is one line of plain text in the figure font, starting at At on its baseline.
type Label struct {
	Text  string
	At    Point
	Size  float64
	Angle float64 // degrees anticlockwise about At
	Color color.NRGBA
}

func (Path) item()  {}
func (Dots) item()  {}
func (Label) item() {}
