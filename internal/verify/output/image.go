package output

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // a format that results come in
	_ "image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // as gif above

	"skill-publish-verify/internal/sys/disk"
)

const (
	// maxPixels bounds the memory that decoding takes. A larger image goes by its width, height and size.
	maxPixels = 16 << 20
	// thumbnailSide is the longer side of a thumbnail. At that scale, fonts and compression make little difference.
	thumbnailSide = 96
	// A pixel differs if a colour is off by more than shade, of 255. An image differs if one in oneIn does.
	shade = 20
	oneIn = 400
	// noiseMargin is how far around a pixel that varies, as the digits of a printed date do, the others are excused.
	noiseMargin = 4
)

// ofImage goes by the first frame of an animation, and by its size for the rest.
func ofImage(path string, size int64) (Content, bool) {
	file, err := disk.Open(path)
	if err != nil {
		return Content{}, false
	}
	defer file.Close()
	config, format, err := image.DecodeConfig(io.NewSectionReader(file, 0, size))
	if err != nil {
		return Content{}, false
	}
	c := Content{Form: Image, Width: config.Width, Height: config.Height}
	if pixels := config.Width * config.Height; pixels > 0 && pixels <= maxPixels {
		if decoded, _, err := image.Decode(file); err == nil {
			c.Thumbnail = thumbnail(decoded)
		}
	}
	if c.Thumbnail == nil || format == "gif" {
		c.Size = size
	}
	return c, true
}

func thumbnail(full image.Image) []byte {
	size := full.Bounds().Size()
	longer := max(size.X, size.Y, thumbnailSide)
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.X*thumbnailSide/longer), max(1, size.Y*thumbnailSide/longer)))
	draw.BiLinear.Scale(small, small.Bounds(), full, full.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, small) // a buffer cannot fail
	return encoded.Bytes()
}

// compareImages returns how now differs, or "".
func compareImages(before, now Content, others []Content) string {
	// A figure that is cropped to its labels is a little wider with another font or date.
	isNear := func(a, b int) bool { return 100*max(a-b, b-a) <= a }
	sameSize := func(c Content) bool { return isNear(c.Width, now.Width) && isNear(c.Height, now.Height) }
	for _, other := range others {
		if !sameSize(other) {
			return ""
		}
	}
	if !sameSize(before) {
		return fmt.Sprintf("is %d×%d pixels, and was %d×%d", now.Width, now.Height, before.Width, before.Height)
	}
	noisy := map[image.Point]bool{}
	stray := 0 // random points also fall where no further run had one
	for _, other := range others {
		clearly, _ := differingPixels(other, now, shade)
		stray = max(stray, len(clearly)/3)
		varying, _ := differingPixels(other, now, shade/4)
		for _, p := range varying {
			for y := -noiseMargin; y <= noiseMargin; y++ {
				for x := -noiseMargin; x <= noiseMargin; x++ {
					noisy[p.Add(image.Pt(x, y))] = true
				}
			}
		}
	}
	differing, all := differingPixels(before, now, shade)
	count := 0
	for _, p := range differing {
		if !noisy[p] {
			count++
		}
	}
	if (count-stray)*oneIn <= all {
		return ""
	}
	return fmt.Sprintf("looks different: %.1f%% of its pixels have changed", 100*float64(count)/float64(all))
}

// differingPixels compares two thumbnails, and also returns how many pixels they have in common.
func differingPixels(a, b Content, tolerance int) (differing []image.Point, all int) {
	first := decodeThumbnail(a)
	second := decodeThumbnail(b)
	common := first.Bounds().Intersect(second.Bounds())
	for y := range common.Max.Y {
		for x := range common.Max.X {
			if distance(first.At(x, y), second.At(x, y)) > tolerance {
				differing = append(differing, image.Pt(x, y))
			}
		}
	}
	return differing, common.Dx() * common.Dy()
}

// decodeThumbnail returns an empty image for one that is absent, damaged or too large to be one.
func decodeThumbnail(c Content) image.Image {
	config, err := png.DecodeConfig(bytes.NewReader(c.Thumbnail))
	if err == nil && max(config.Width, config.Height) <= thumbnailSide {
		if decoded, err := png.Decode(bytes.NewReader(c.Thumbnail)); err == nil {
			return decoded
		}
	}
	return new(image.RGBA)
}

func distance(a, b color.Color) int {
	r1, g1, b1, a1 := a.RGBA()
	r2, g2, b2, a2 := b.RGBA()
	gap := func(x, y uint32) int { return int(max(x, y)-min(x, y)) >> 8 }
	return max(gap(r1, r2), gap(g1, g2), gap(b1, b2), gap(a1, a2))
}
