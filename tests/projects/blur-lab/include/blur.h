#pragma once

void blur (const unsigned char *in, unsigned char *out, int width, int height, int radius);
