# nvcc by its whole path, an archive, dependency files, and a stripped program.
CUDA_HOME ?= /usr/local/cuda
NVCC := $(CUDA_HOME)/bin/nvcc

out/scan: out/main.o out/libscan.a
	$(NVCC) -arch=native $< -Lout -lscan -Xlinker -s -o $@

out/libscan.a: out/scan.o
	ar rcs $@ $^

out/%.o: %.cu
	mkdir -p out
	$(NVCC) -arch=native -maxrregcount 32 --use_fast_math -MMD -c $< -o $@

out/%.o: %.cpp
	mkdir -p out
	$(NVCC) -x cu -arch=native -c $< -o $@

-include out/*.d
