package plot

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

const zoom = 2 // pixels to a unit of the picture

// WritePNG draws the picture that WriteSVG describes.
func (c Chart) WritePNG(w io.Writer) error {
	letters, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(letters, &opentype.FaceOptions{Size: textSize, DPI: 72 * zoom})
	if err != nil {
		return err
	}
	picture := image.NewRGBA(image.Rect(0, 0, zoom*width, zoom*height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	c.draw(&raster{Drawer: font.Drawer{Dst: picture, Src: image.Black, Face: face}})
	return png.Encode(w, picture)
}

type raster struct {
	font.Drawer
	shape vector.Rasterizer
}

// line fills each stretch's outline: a half circle around either end.
func (r *raster) line(colour string, thickness float64, points ...[2]float64) {
	const corners = 8
	r.shape.Reset(zoom*width, zoom*height)
	for i := 1; i < len(points); i++ {
		from, to := points[i-1], points[i]
		heading, pen := math.Atan2(to[1]-from[1], to[0]-from[0]), r.shape.MoveTo
		for side, end := range [][2]float64{to, from} {
			for corner := range corners + 1 {
				sin, cos := math.Sincos(heading + math.Pi*(float64(side)-0.5+float64(corner)/corners))
				pen(float32(zoom*(end[0]+cos*thickness/2)), float32(zoom*(end[1]+sin*thickness/2)))
				pen = r.shape.LineTo
			}
		}
		r.shape.ClosePath()
	}
	ink := color.RGBA{A: 255}
	_, _ = fmt.Sscanf(colour, "#%02x%02x%02x", &ink.R, &ink.G, &ink.B)
	r.shape.Draw(r.Dst, r.Dst.Bounds(), image.NewUniform(ink), image.Point{})
}

func (r *raster) text(x, y, share float64, content string) {
	r.Dot = fixed.P(int(zoom*x-share*float64(r.MeasureString(content).Round())), int(zoom*y))
	r.DrawString(content)
}
