NVCC = nvcc
FLAGS = -O2 -Iinclude

scale: main.o scale.o
	$(NVCC) $^ -o $@

main.o: src/main.cpp
	$(NVCC) $(FLAGS) -c $< -o $@

scale.o: src/scale.cu
	$(NVCC) $(FLAGS) -c $< -o $@
