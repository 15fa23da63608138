package pdf

import (
	"bytes"
	"encoding/binary"
)

// orientations gives, for each Exif orientation, the PDF matrix that turns a photograph upright.
var orientations = [...][4]float64{
	1: {1, 0, 0, 1}, 2: {-1, 0, 0, 1}, 3: {-1, 0, 0, -1}, 4: {1, 0, 0, -1},
	5: {0, -1, -1, 0}, 6: {0, -1, 1, 0}, 7: {0, 1, 1, 0}, 8: {0, 1, -1, 0},
}

// exifOrientation returns how the camera was held, which browsers obey and PDF viewers do not.
func exifOrientation(jpeg []byte) int {
	const orientationTag, entrySize = 0x0112, 12
	_, tiff, found := bytes.Cut(jpeg, []byte("Exif\x00\x00"))
	if !found || len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(uint64(order.Uint32(tiff[4:])), uint64(len(tiff)-2)):]
	count, entries := order.Uint16(directory), directory[2:]
	for ; count > 0 && len(entries) >= entrySize; count, entries = count-1, entries[entrySize:] {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && 1 <= value && value < len(orientations) {
			return value
		}
	}
	return 1
}
