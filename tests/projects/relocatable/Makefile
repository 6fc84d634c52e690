# Device code in two files, linked by nvcc, and the program by g++.
CUDA_HOME ?= /usr/local/cuda

shapes: main.o shapes.o device.o
	g++ $^ -L$(CUDA_HOME)/lib64 -lcudadevrt -lcudart_static -ldl -lrt -pthread -o $@

device.o: main.o shapes.o
	nvcc -arch=sm_80 -dlink $^ -o $@

%.o: %.cu shapes.cuh
	nvcc -arch=sm_80 -dc $<
