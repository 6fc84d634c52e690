# A program in C that knows CUDA only through a shared library.
saxpy: main.c libsaxpy.so
	cc main.c -L. -lsaxpy -Wl,-rpath,'$$ORIGIN' -o $@

libsaxpy.so: saxpy.cu
	nvcc -shared -Xcompiler -fPIC $< -o $@
