package dev.varve.it.spring;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;

@Entity
@Table(name = "customers")
class Customer {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    @Column(nullable = false, unique = true, length = 80)
    String email;

    boolean active = true;
    UUID token = UUID.fromString("00ff275c-0a09-4000-8000-00000000000d");

    Customer() {}

    Customer(String email) {
        this.email = email;
    }
}
